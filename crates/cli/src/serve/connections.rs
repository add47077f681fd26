//! Accepts connections, and bounds their number, their buffers and their lifetimes.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::bodies::CLIENT_TIMEOUT;

const MOST_CONNECTIONS: usize = 200;
/// Also the limit of a request's head, where a browser puts all the cookies of localhost.
const BUFFER: usize = 32 << 10;
/// After this a connection takes no further request.
const OPEN_FOR: Duration = Duration::from_secs(60);

/// Serves for ever. `work` is the longest that a request may search.
pub(super) async fn serve(
    listener: std::net::TcpListener,
    router: Router,
    work: Duration,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let mut listener = TcpListener::from_std(listener)?;
    let semaphore = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(permit) = semaphore.clone().acquire_owned().await {
        // This `accept` waits out errors, such as a lack of file descriptors.
        let (stream, _) = Listener::accept(&mut listener).await;
        let router = router.clone();
        tokio::spawn(async move {
            serve_connection(stream, router, work).await;
            drop(permit);
        });
    }
    Ok(())
}

/// Errors are not reported: they concern only the client, which sees them itself.
async fn serve_connection(stream: TcpStream, router: Router, work: Duration) {
    // Nagle's algorithm would delay the short lines of progress.
    let _ = stream.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(CLIENT_TIMEOUT).max_buf_size(BUFFER);
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    if timeout(OPEN_FOR, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(work.saturating_add(3 * CLIENT_TIMEOUT), connection).await;
    }
}
