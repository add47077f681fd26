//! A route for each call of the workbench. They are private to the page, and may change.

use std::sync::Arc;

use hyper::body::{Bytes, Incoming};
use hyper::{Method, Request, StatusCode};
use tiltwise_workbench::{CALLS, JSON, Queue};
use tokio::sync::mpsc;

use super::reply::{self, HttpError, Response};
use super::scheduler::Scheduler;
use super::{assets, guard};

type Shared = Arc<Scheduler>;

/// `opening` is what the page opens with.
pub(super) async fn answer(
    request: Request<Incoming>,
    scheduler: Shared,
    opening: Bytes,
) -> Result<Response, HttpError> {
    if !guard::is_own(request.headers()) {
        return Err(HttpError::new(StatusCode::FORBIDDEN, "only the workbench's own page may ask"));
    }
    let name = request.uri().path().strip_prefix("/api/");
    let (name, queue) = match (request.method(), CALLS.iter().find(|call| Some(call.0) == name)) {
        (&Method::GET | &Method::HEAD, _) => return assets::file(request.uri().path()),
        (&Method::POST, Some(&call)) => call,
        (&Method::POST, None) if name == Some("opening") => return Ok(reply::whole(JSON, opening)),
        _ => return Err(HttpError::new(StatusCode::METHOD_NOT_ALLOWED, "there is no such call")),
    };
    let (body, shared) = (scheduler.bodies.receive(request.into_body()).await?, scheduler.clone());
    if queue == Queue::FirstTry {
        return Ok(streamed(scheduler, name, body));
    }
    let work = move |options| {
        let reply = shared.host.call(name, &body, options, drop);
        let reply = reply.map_err(HttpError::unprocessable)?;
        Ok(reply::whole(reply.content_type, shared.bodies.send(reply.bytes)?))
    };
    scheduler.run(queue, scheduler.deadline(), work).await
}

/// Replies in lines of JSON: the progress of a search, and last `answer` or `error`. Hanging up ends
/// the search.
fn streamed(scheduler: Shared, name: &'static str, body: Bytes) -> Response {
    let (lines, receiver) = mpsc::channel(8);
    tokio::spawn(async move {
        let last = tokio::select! {
            last = search(&scheduler, name, body, &lines) => last,
            () = lines.closed() => return,
        };
        // Sending fails only if the client has gone.
        let _ = lines.send(last.unwrap_or_else(|error| error.line())).await;
    });
    reply::lines(receiver)
}

/// Gives a search a brief first try, and then, if it needs that, the full budget.
async fn search(
    scheduler: &Shared,
    name: &'static str,
    body: Bytes,
    lines: &mpsc::Sender<Bytes>,
) -> Result<Bytes, HttpError> {
    let (shared, request, deadline) = (scheduler.clone(), body.clone(), scheduler.deadline());
    let first_try = move |options| Ok(shared.host.first_try(name, &request, &options));
    let reply = match scheduler.run(Queue::FirstTry, deadline, first_try).await? {
        Some(reply) => reply,
        None => {
            let (shared, lines) = (scheduler.clone(), lines.clone());
            let notify = move |line: Vec<u8>| {
                // Progress is dropped if a slow client has no room for it.
                let _ = shared.bodies.send(line).map(|line| lines.try_send(line));
            };
            notify(b"{\"waiting\":true}\n".to_vec());
            let shared = scheduler.clone();
            let work = move |options| Ok(shared.host.call(name, &body, options, notify));
            scheduler.run(Queue::Long, deadline, work).await?
        }
    };
    scheduler.bodies.send(reply.map_err(HttpError::unprocessable)?.bytes)
}
