//! A semaphore with a bounded queue, in which the newest request goes first.
//!
//! With first in, first out, a request would wait for a whole burst before it. This way a user's
//! latest edit waits for one job at most, and the oldest requests are told that the server is busy.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;

/// Fewer than a third of the connections, so that the page loads even if all queues are full.
const MOST_WAITING: usize = 60;

#[derive(Clone)]
pub(super) struct LifoSemaphore(Arc<Mutex<State>>);

struct State {
    free: usize,
    waiting: Vec<oneshot::Sender<Permit>>,
}

/// Dropping it passes it to the newest request that waits.
pub(super) struct Permit(LifoSemaphore);

impl LifoSemaphore {
    pub(super) fn new(free: usize) -> Self {
        LifoSemaphore(Arc::new(Mutex::new(State { free, waiting: Vec::new() })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if so many newer requests come that this one loses its place.
    pub(super) async fn acquire(&self) -> Option<Permit> {
        let (sender, receiver) = oneshot::channel();
        {
            let mut state = self.state();
            if state.free > 0 {
                state.free -= 1;
                return Some(Permit(self.clone()));
            }
            state.waiting.retain(|sender| !sender.is_closed());
            if state.waiting.len() == MOST_WAITING {
                state.waiting.remove(0);
            }
            state.waiting.push(sender);
        }
        receiver.await.ok()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut state = self.0.state();
        match state.waiting.pop() {
            None => state.free += 1,
            Some(next) => {
                drop(state);
                // If that request has gone, the permit is dropped again and goes to the next.
                let _ = next.send(Permit(self.0.clone()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn the_newest_goes_first_and_no_permit_is_lost() {
        let semaphore = LifoSemaphore::new(1);
        let permit = semaphore.acquire().now_or_never().flatten().unwrap();
        let mut queue: Vec<_> = (0..=MOST_WAITING).map(|_| Box::pin(semaphore.acquire())).collect();
        assert!(queue.iter_mut().all(|wait| wait.now_or_never().is_none()));
        assert!(matches!(queue.remove(0).now_or_never(), Some(None)), "the oldest is turned away");
        queue.pop();
        drop(permit);
        let permit = queue.pop().unwrap().now_or_never().flatten().unwrap();
        assert!(queue.iter_mut().all(|wait| wait.now_or_never().is_none()));
        drop((permit, queue));
        assert_eq!(semaphore.state().free, 1);
    }
}
