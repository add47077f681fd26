//! Searches for hints in the background, so that the game always answers keys at once.

use std::sync::mpsc::{self, Receiver, Sender};

use crate::budget::CancelOnDrop;
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Options};
use tiltwise_workbench::Advice;

type Question = (Level, Options, Sender<Advice>);

/// One thread that answers questions in turn, so that one search at a time holds memory.
pub(super) struct Adviser {
    questions: Sender<Question>,
    options: Options,
}

/// An answer that is on its way. Dropping it ends its search.
pub(super) struct Pending {
    pub(super) answer: Receiver<Advice>,
    _cancel: CancelOnDrop,
}

impl Adviser {
    pub(super) fn new(options: Options) -> Self {
        let (questions, queue) = mpsc::channel::<Question>();
        std::thread::spawn(move || {
            for (level, options, answer) in queue {
                let context = Context::new(&options);
                if context.check() != Err(tiltwise_core::runtime::Stop::Cancelled) {
                    // Sending fails if the player has moved on, which is harmless.
                    let _ = answer.send(Advice::seek(&level, &context));
                }
            }
        });
        Adviser { questions, options }
    }

    pub(super) fn ask(&self, rest: Level) -> Pending {
        let ((sender, answer), cancel) = (mpsc::channel(), CancelOnDrop::default());
        let options = self.options.clone().cancel_on(cancel.0.clone());
        self.questions.send((rest, options, sender)).expect("the adviser outlives the game");
        Pending { answer, _cancel: cancel }
    }
}
