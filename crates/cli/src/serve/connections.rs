//! Accepts connections, and bounds their number, their buffers and their lifetimes.

use std::convert::Infallible;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Bytes;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::bodies::CLIENT_TIMEOUT;
use super::reply::HttpError;
use super::scheduler::Scheduler;
use super::{guard, routes};

const MOST_CONNECTIONS: usize = 200;
/// Also the limit of a request's head, where a browser puts all the cookies of localhost.
const BUFFER: usize = 32 << 10;
/// After this a connection takes no further request.
const OPEN_FOR: Duration = Duration::from_secs(60);

/// Serves for ever.
pub(super) async fn serve(
    listener: std::net::TcpListener,
    scheduler: Scheduler,
    opening: Bytes,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let (listener, scheduler) = (TcpListener::from_std(listener)?, Arc::new(scheduler));
    let semaphore = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(permit) = semaphore.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // An error such as a lack of file descriptors passes.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let (scheduler, opening) = (scheduler.clone(), opening.clone());
        tokio::spawn(async move {
            serve_connection(stream, scheduler, opening).await;
            drop(permit);
        });
    }
    Ok(())
}

/// Errors are not reported: they concern only the client, which sees them itself.
async fn serve_connection(stream: TcpStream, scheduler: Arc<Scheduler>, opening: Bytes) {
    let answer = service_fn(|request| async {
        let answer = routes::answer(request, scheduler.clone(), opening.clone()).await;
        Ok::<_, Infallible>(guard::with_headers(answer.unwrap_or_else(HttpError::into_response)))
    });
    // Nagle's algorithm would delay the short lines of progress.
    let _ = stream.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(CLIENT_TIMEOUT).max_buf_size(BUFFER);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), answer));
    if timeout(OPEN_FOR, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ =
            timeout(scheduler.host.timeout.saturating_add(3 * CLIENT_TIMEOUT), connection).await;
    }
}
