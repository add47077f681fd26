//! Why there is no picture.

use tiltwise_core::runtime::Stop;

/// Why a picture could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The request makes no sense, such as a scale of 0. The text says what is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The picture would have too many cells, pieces, moves or pixels. The text names the limit.
    #[error("the picture passes the limit of {0}")]
    TooLarge(String),
    /// The rasteriser or the encoder failed. The text is its message.
    #[error("cannot encode the picture: {0}")]
    Encoding(String),
    /// A budget ran out, or the caller cancelled.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

pub(crate) fn within(count: usize, most: usize, what: &str) -> Result<(), RenderError> {
    if count > most { Err(RenderError::TooLarge(format!("{most} {what}"))) } else { Ok(()) }
}

pub(crate) fn encoding(error: impl ToString) -> RenderError {
    RenderError::Encoding(error.to_string())
}
