//! A route for each call of the workbench. They are private to the page, and may change.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get, post};
use serde_json::json;
use tokio::sync::mpsc;

use super::error::HttpError;
use super::scheduler::Scheduler;
use super::{assets, guard};
use tiltwise_workbench::{self as workbench, CallError, Effort, JSON, JSON_LINES, Queue};

type Shared = Arc<Scheduler>;

pub(super) fn router(scheduler: Scheduler, opening: Bytes) -> Router {
    let mut router =
        Router::new().route("/api/opening", post(async move || ([(CONTENT_TYPE, JSON)], opening)));
    for (name, effort) in workbench::CALLS {
        let handler = match effort {
            Effort::Quick => whole(name, Queue::Quick),
            Effort::Long => whole(name, Queue::Long),
            Effort::Search => streamed(name),
        };
        router = router.route(&format!("/api/{name}"), handler);
    }
    router
        .fallback_service(get(assets::file))
        .layer(axum::middleware::from_fn(guard::check))
        .with_state(Arc::new(scheduler))
}

/// A route that replies in one piece.
fn whole(name: &'static str, queue: Queue) -> MethodRouter<Shared> {
    post(async move |State(scheduler): State<Shared>, body: Body| {
        let (body, shared) = (scheduler.bodies.receive(body).await?, scheduler.clone());
        let work = move |options| {
            let reply = shared.host.call(name, &body, queue, options, drop);
            let reply = reply.map_err(HttpError::unprocessable)?;
            Ok(([(CONTENT_TYPE, reply.content_type)], shared.bodies.send(reply.bytes)?))
        };
        scheduler.run(queue, scheduler.deadline(), work).await
    })
}

/// A route that replies in lines of JSON: the progress of its search, and last `answer` or `error`.
/// Hanging up ends the search.
fn streamed(name: &'static str) -> MethodRouter<Shared> {
    post(async move |State(scheduler): State<Shared>, body: Body| {
        let body = scheduler.bodies.receive(body).await?;
        let (lines, mut receiver) = mpsc::channel(8);
        tokio::spawn(async move {
            let last = tokio::select! {
                last = search(&scheduler, name, body, &lines) => last,
                () = lines.closed() => return,
            };
            let error_line =
                |error: HttpError| format!("{}\n", json!({ "error": error.reason })).into();
            // Sending fails only if the client has gone.
            let _ = lines.send(last.unwrap_or_else(error_line)).await;
        });
        let lines = futures_util::stream::poll_fn(move |context| {
            receiver.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        Ok::<_, HttpError>(([(CONTENT_TYPE, JSON_LINES)], Body::from_stream(lines)).into_response())
    })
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
