//! The routes. They are private to the page, and any release may change them.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::desk::{Desk, Lane};
use super::document::{self, Job};
use super::mail::Refusal;
use super::{assets, frames, guard, study, tasks};

const JSON: &str = "application/json";
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

type Shared = Arc<Desk>;
type Work<Request, Answer> = fn(Request, &Job) -> Result<Answer, Refusal>;

pub(super) fn router(desk: Desk, opening: &Value) -> Router {
    let opening = Bytes::from(opening.to_string());
    Router::new()
        .route("/api/opening", post(async move || ([(CONTENT_TYPE, JSON)], opening)))
        .route(
            "/api/open",
            whole(Lane::Quick, JSON, |body, job| Ok(encode(document::open(body, job)?))),
        )
        .route(
            "/api/read",
            whole(Lane::Quick, JSON, |body, job| Ok(encode(document::read(decode(body)?, job)?))),
        )
        .route(
            "/api/frames",
            whole(Lane::Quick, JSON, |body, job| Ok(encode(frames::frames(decode(body)?, job)?))),
        )
        .route(
            "/api/picture",
            whole(Lane::Deep, "application/octet-stream", |body, job| {
                tasks::picture(decode(body)?, job)
            }),
        )
        .route("/api/study", search(study::study))
        .route("/api/advice", search(tasks::advice))
        .route("/api/solve", search(tasks::solve))
        .route("/api/generate", search(tasks::generate))
        .fallback_service(get(assets::file))
        .layer(axum::middleware::from_fn(guard::check))
        .with_state(Arc::new(desk))
}

fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| Refusal::bad(format_args!("bad request: {error}")))
}

fn encode(value: Value) -> Vec<u8> {
    (value.to_string() + "\n").into_bytes()
}

/// A route that answers in one piece.
fn whole(
    lane: Lane,
    kind: &'static str,
    work: fn(&[u8], &Job) -> Result<Vec<u8>, Refusal>,
) -> MethodRouter<Shared> {
    post(async move |State(desk): State<Shared>, body: Body| -> Result<Response, Refusal> {
        let (body, shared) = (desk.mail.receive(body).await?, desk.clone());
        let job = move |options| {
            let job = Job { options, most_cells: shared.most_cells, tell: Arc::new(drop) };
            shared.mail.send(work(&body, &job)?)
        };
        Ok(([(CONTENT_TYPE, kind)], desk.run(lane, desk.deadline(), job).await?).into_response())
    })
}

/// A route that answers in lines of JSON: news of its search, and last `answer` or `error`.
/// `work` gives `None` where a trial does not suffice. Hanging up ends the search.
fn search<Request: DeserializeOwned + 'static>(
    work: Work<Request, Option<Value>>,
) -> MethodRouter<Shared> {
    post(async move |State(desk): State<Shared>, body: Body| -> Result<Response, Refusal> {
        let body = desk.mail.receive(body).await?;
        let (lines, mut receiver) = mpsc::channel(8);
        tokio::spawn(async move {
            let last = tokio::select! {
                last = attempt(&desk, body, work, &lines) => last,
                () = lines.closed() => return,
            };
            let last =
                last.unwrap_or_else(|refusal| encode(json!({ "error": refusal.reason })).into());
            // The client may be gone.
            let _ = lines.send(last).await;
        });
        let lines = futures_util::stream::poll_fn(move |context| {
            receiver.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
    })
}

async fn attempt<Request: DeserializeOwned + 'static>(
    desk: &Shared,
    body: Bytes,
    work: Work<Request, Option<Value>>,
    lines: &mpsc::Sender<Bytes>,
) -> Result<Bytes, Refusal> {
    let (shared, lines) = (desk.clone(), lines.clone());
    let tell = Arc::new(move |news| {
        // News that a slow client has no room for is dropped.
        let _ = shared.mail.send(encode(news)).map(|line| lines.try_send(line));
    });
    let deadline = desk.deadline();
    for lane in [Lane::Trial, Lane::Deep] {
        let (shared, body, teller) = (desk.clone(), body.clone(), tell.clone());
        let job = move |options: crate::Options| {
            let (last, tell) = (Mutex::new(Instant::now()), teller.clone());
            let options = options.on_progress(move |progress| {
                let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
                // A trial's figures would show for a moment, and then start again from nothing.
                if lane == Lane::Deep && last.elapsed() >= PROGRESS_EVERY {
                    *last = Instant::now();
                    tell(json!({ "depth": progress.depth(), "positions": progress.positions() }));
                }
            });
            let answer = work(
                decode(&body)?,
                &Job { options, most_cells: shared.most_cells, tell: teller },
            )?;
            answer.map(|answer| shared.mail.send(encode(json!({ "answer": answer })))).transpose()
        };
        if let Some(answer) = desk.run(lane, deadline, job).await? {
            return Ok(answer);
        }
        tell(json!({ "waiting": true }));
    }
    Err(Refusal::busy())
}
