//! A route for each call of the workbench. They are private to the page, and may change.

use std::sync::Arc;

use hyper::body::{Bytes, Incoming};
use hyper::{Method, Request, StatusCode};
use tiltwise_workbench::{CALLS, CallError, JSON, Queue};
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
        let reply = shared.host.call(name, &body, queue, options, drop);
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
    let (shared, lines) = (scheduler.clone(), lines.clone());
    let notify = move |line: Vec<u8>| {
        // Progress is dropped if a slow client has no room for it.
        let _ = shared.bodies.send(line).map(|line| lines.try_send(line));
    };
    let deadline = scheduler.deadline();
    for queue in [Queue::FirstTry, Queue::Long] {
        let (shared, body, own_notify) = (scheduler.clone(), body.clone(), notify.clone());
        let work = move |options| match shared.host.call(name, &body, queue, options, own_notify) {
            Ok(reply) => shared.bodies.send(reply.bytes).map(Some),
            Err(CallError::NeedsFullBudget) => Ok(None),
            Err(refused) => Err(HttpError::unprocessable(refused)),
        };
        if let Some(reply) = scheduler.run(queue, deadline, work).await? {
            return Ok(reply);
        }
        notify(b"{\"waiting\":true}\n".to_vec());
    }
    Err(HttpError::busy())
}
