//! Why a request gets no reply, as an HTTP status and a sentence for the user.

use std::fmt::Display;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

#[derive(Debug)]
pub(super) struct HttpError {
    status: StatusCode,
    pub(super) reason: String,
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
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.reason }))).into_response()
    }
}
