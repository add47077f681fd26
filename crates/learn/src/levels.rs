//! The levels that an environment picks from.

use std::sync::Arc;

use tiltwise_core::level::{Level, Symbol};
use tiltwise_design::Sample;

#[derive(Clone)]
pub enum Levels {
    List(Arc<[Arc<Level>]>),
    Sample(Arc<Sample>),
}

impl Levels {
    pub fn len(&self) -> usize {
        match self {
            Levels::List(levels) => levels.len(),
            Levels::Sample(sample) => sample.len(),
        }
    }

    pub fn get(&self, index: usize) -> Arc<Level> {
        match self {
            Levels::List(levels) => levels[index].clone(),
            Levels::Sample(sample) => sample.untitled(index).into(),
        }
    }

    /// A level with the rules and the size of the one at `index`.
    pub(crate) fn model(&self, index: usize) -> &Level {
        match self {
            Levels::List(levels) => &levels[index],
            Levels::Sample(sample) => sample.template().level(),
        }
    }

    /// Levels that, with the [`Levels::symbols`], have all that any level has. A sample thus has the
    /// channels of its kit, whichever levels were drawn.
    pub(crate) fn models(&self) -> impl Iterator<Item = &Level> + Clone {
        let (list, template) = match self {
            Levels::List(levels) => (&levels[..], None),
            Levels::Sample(sample) => (&[][..], Some(sample.template().level())),
        };
        list.iter().map(|level| &**level).chain(template)
    }

    pub(crate) fn symbols(&self) -> Vec<Symbol> {
        match self {
            Levels::List(_) => Vec::new(),
            Levels::Sample(sample) => sample.template().symbols().collect(),
        }
    }
}
