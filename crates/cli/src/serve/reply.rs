//! Replies, and why a request gets none: an HTTP status and a sentence for the user.

use std::convert::Infallible;
use std::fmt::Display;
use std::pin::Pin;
use std::task::{Context, Poll};

use http_body_util::{Either, Full};
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Frame};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use serde_json::json;
use tiltwise_workbench::{JSON, JSON_LINES};
use tokio::sync::mpsc;

pub(super) type Response = hyper::Response<Either<Full<Bytes>, Lines>>;

fn typed(content_type: &'static str, body: Either<Full<Bytes>, Lines>) -> Response {
    let mut response = Response::new(body);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

pub(super) fn whole(content_type: &'static str, bytes: impl Into<Bytes>) -> Response {
    typed(content_type, Either::Left(Full::new(bytes.into())))
}

pub(super) fn lines(receiver: mpsc::Receiver<Bytes>) -> Response {
    typed(JSON_LINES, Either::Right(Lines(receiver)))
}

pub(super) struct Lines(mpsc::Receiver<Bytes>);

impl Body for Lines {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(context).map(|line| line.map(Frame::data).map(Ok))
    }
}

#[derive(Debug)]
pub(super) struct HttpError {
    status: StatusCode,
    reason: String,
}

impl HttpError {
    pub(super) fn new(status: StatusCode, reason: impl Display) -> Self {
        HttpError { status, reason: reason.to_string() }
    }

    pub(super) fn unprocessable(reason: impl Display) -> Self {
        HttpError::new(StatusCode::UNPROCESSABLE_ENTITY, reason)
    }

    pub(super) fn busy() -> Self {
        HttpError::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy: try again in a moment")
    }

    pub(super) fn line(&self) -> Bytes {
        format!("{}\n", json!({ "error": self.reason })).into()
    }

    pub(super) fn into_response(self) -> Response {
        let mut response = whole(JSON, self.line());
        *response.status_mut() = self.status;
        response
    }
}
