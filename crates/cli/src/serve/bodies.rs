//! The bodies of requests and replies in transit, which share one memory budget.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Incoming};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::reply::HttpError;
use tiltwise_workbench::MOST_REQUEST_BYTES;

/// How long a client may take to send a head, to send a body, or to read a reply.
pub(super) const CLIENT_TIMEOUT: Duration = Duration::from_secs(10);
/// The bytes that one permit stands for.
const UNIT: usize = 1 << 10;

pub(super) struct BodyBudget(Arc<Semaphore>);

/// Bytes that count against the budget until they are dropped.
struct Counted<T> {
    contents: T,
    _permit: OwnedSemaphorePermit,
}

impl<T: AsRef<[u8]>> AsRef<[u8]> for Counted<T> {
    fn as_ref(&self) -> &[u8] {
        self.contents.as_ref()
    }
}

impl BodyBudget {
    pub(super) fn new(bytes: u64) -> Self {
        BodyBudget(Arc::new(Semaphore::new((bytes / UNIT as u64).min(1 << 20) as usize)))
    }

    fn reserve(&self, bytes: usize) -> Result<OwnedSemaphorePermit, HttpError> {
        let units = u32::try_from(bytes.div_ceil(UNIT)).unwrap_or(u32::MAX);
        self.0.clone().try_acquire_many_owned(units).map_err(|_| HttpError::busy())
    }

    pub(super) async fn receive(&self, body: Incoming) -> Result<Bytes, HttpError> {
        let too_large = || {
            HttpError::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                "the workbench takes at most 1 MiB of text",
            )
        };
        let size = body.size_hint().exact().unwrap_or(MOST_REQUEST_BYTES as u64);
        if size > MOST_REQUEST_BYTES as u64 {
            // A browser shows no error if it is cut off while sending, so a modest excess is read
            // first.
            let _ = tokio::time::timeout(CLIENT_TIMEOUT, discard(body, size)).await;
            return Err(too_large());
        }
        // The body is held twice while its chunks are joined.
        let _permit = self.reserve(2 * size as usize)?;
        match tokio::time::timeout(CLIENT_TIMEOUT, Limited::new(body, MOST_REQUEST_BYTES).collect())
            .await
        {
            Ok(Ok(all)) => Ok(Bytes::from_owner(Counted { contents: all.to_bytes(), _permit })),
            Ok(Err(_)) => Err(too_large()),
            Err(_) => {
                Err(HttpError::new(StatusCode::REQUEST_TIMEOUT, "the request came too slowly"))
            }
        }
    }

    pub(super) fn send(&self, mut contents: Vec<u8>) -> Result<Bytes, HttpError> {
        contents.shrink_to_fit();
        Ok(Bytes::from_owner(Counted { _permit: self.reserve(contents.len())?, contents }))
    }
}

async fn discard(mut body: Incoming, size: u64) {
    while size <= 16 * MOST_REQUEST_BYTES as u64 && matches!(body.frame().await, Some(Ok(_))) {}
}
