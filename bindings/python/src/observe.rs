//! Observations of single positions.

use numpy::PyReadwriteArrayDyn;
use pyo3::prelude::*;
use tiltwise_learn::{Channels, Levels};

use crate::errors::invalid;
use crate::generate::Sample;
use crate::level::{Level, Position};
use crate::memory::{FOR_COPIES, require};

/// An array of `int8`, which Python has made, to fill with observations.
pub type Observations<'py> = PyReadwriteArrayDyn<'py, i8>;

pub fn bytes<'a>(observations: &'a mut Observations) -> PyResult<&'a mut [u8]> {
    Ok(bytemuck::cast_slice_mut(observations.as_slice_mut()?))
}

#[derive(FromPyObject)]
enum Source<'py> {
    Sample(Bound<'py, Sample>),
    List(Vec<Bound<'py, Level>>),
}

/// Some levels, and the channels and the size at which they are observed.
#[pyclass(frozen, module = "tiltwise._native")]
pub struct View {
    pub levels: Levels,
    pub channels: Channels,
}

#[pymethods]
impl View {
    #[new]
    fn new(
        levels: Source,
        channels: Option<Vec<String>>,
        shape: Option<(usize, usize)>,
    ) -> PyResult<Self> {
        let levels = match levels {
            Source::Sample(sample) => Levels::Sample(sample.get().0.clone()),
            Source::List(all) => {
                Levels::List(all.iter().map(|it| it.get().level().clone()).collect())
            }
        };
        if levels.len() == 0 || channels.as_ref().is_some_and(Vec::is_empty) {
            return Err(invalid("there must be at least one level, and one channel"));
        }
        let channels = Channels::new(&levels, channels.as_deref(), shape).map_err(invalid)?;
        Ok(View { levels, channels })
    }

    fn channels(&self) -> Vec<String> {
        self.channels.names()
    }

    fn shape(&self) -> (usize, usize, usize) {
        (self.channels.names().len(), self.channels.height, self.channels.width)
    }

    /// The index of the level that a seed's episode of this number plays.
    fn level_for(&self, seed: u64, number: u64) -> usize {
        tiltwise_learn::level_for(seed, number, self.levels.len())
    }

    /// For the level at `index`.
    fn observer(&self, index: usize) -> PyResult<Observer> {
        let level = self.levels.get(index);
        require(self.channels.len().saturating_add(FOR_COPIES * level.bytes()))?;
        let mut ground = vec![0; self.channels.len()];
        Ok(Observer {
            observer: tiltwise_learn::Observer::new(level, &self.channels, &mut ground),
            ground,
        })
    }
}

#[pyclass(frozen, module = "tiltwise._native")]
pub struct Observer {
    observer: tiltwise_learn::Observer,
    ground: Vec<u8>,
}

impl Observer {
    pub fn draw(&self, position: &tiltwise::Position, observation: &mut [u8]) {
        observation.copy_from_slice(&self.ground);
        self.observer.draw(position, observation);
    }
}

#[pymethods]
impl Observer {
    fn observe(&self, position: &Position, mut observation: Observations) -> PyResult<()> {
        bytes(&mut observation).map(|bytes| self.draw(&position.position, bytes))
    }
}
