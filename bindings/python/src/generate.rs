//! New levels: varied packs, and samples.

use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use tiltwise::design::{self, GenerateProgress, Split, Template};
use tiltwise_design::Mechanics;

use crate::budget::{Arguments, Budget, Reporter};
use crate::errors::invalid;
use crate::level::Level;
use crate::memory::{FOR_COPIES, require};

#[derive(FromPyObject)]
enum Source<'py> {
    BuiltIn(String),
    Board(Bound<'py, Level>),
}

/// The arguments that say which levels to make.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Order<'py> {
    template: Source<'py>,
    kit: Option<String>,
    size: Option<(usize, usize)>,
    length: (usize, Option<usize>),
    count: usize,
    seed: u64,
    unique: bool,
    tight: bool,
    uses: String,
}

impl Order<'_> {
    fn template(&self) -> PyResult<Template> {
        let template = match (&self.template, self.kit.as_deref()) {
            (Source::BuiltIn(name), kit) => {
                let names = Template::NAMES.join(", ");
                let unknown = || invalid(format_args!("a template is a level, or one of {names}"));
                let mut template = Template::built_in(name).ok_or_else(unknown)?;
                if let Some((rows, columns)) = self.size {
                    template = Template::built_in_sized(name, rows, columns).map_err(invalid)?;
                }
                kit.into_iter().try_fold(template, Template::with_kit)
            }
            _ if self.size.is_some() => {
                return Err(invalid("only a built-in template takes a size"));
            }
            (Source::Board(board), Some(kit)) => {
                Template::new(tiltwise::Level::clone(board.get().with_room(FOR_COPIES)?), kit)
            }
            (Source::Board(board), None) => {
                let no_kit = "the level has no pieces to place: give a kit, as in '#=0..3,R=1'";
                Template::from_pieces(board.get().with_room(FOR_COPIES)?)
                    .ok_or_else(|| invalid(no_kit))?
            }
        };
        template.map_err(invalid)
    }

    /// The template, and `request` with the rest of the order.
    fn checked(&self, request: design::Request) -> PyResult<(Template, design::Request)> {
        let (template, (least, most)) = (self.template()?, self.length);
        let request = request.length(least..=most.unwrap_or(usize::MAX)).count(self.count);
        let request = request.seed(self.seed).unique(self.unique).tight(self.tight);
        let request = request.uses(Mechanics::parse(&self.uses).map_err(invalid)?.iter());
        request.check(&template).map_err(invalid)?;
        Ok((template, request))
    }
}

fn report(reporter: &Reporter, now: &GenerateProgress) {
    let (levels, longest) = (now.levels() as u64, now.longest() as u64);
    reporter.report(&[("levels", levels), ("layouts", now.layouts()), ("length", longest)]);
}

/// Some levels, the budget that ran out if one did, and the warnings.
type Made<Levels> = PyResult<(Levels, Option<String>, Vec<String>)>;

#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    order: Order<'py>,
    curve: bool,
    hardest: bool,
    budget: Arguments<'py>,
) -> Made<Vec<Level>> {
    let (template, request) =
        order.checked(design::Request::new().curve(curve).hardest(hardest))?;
    let made = Budget::new(py, budget)?.run(move |context, reporter| {
        tiltwise_design::generate_in(&template, &request, context, &|now| report(reporter, now))
    })?;
    let levels = made.levels().iter().cloned().map(Level::from).collect();
    Ok((levels, made.stop().map(|stop| stop.to_string()), made.warnings()))
}

#[pyfunction]
pub fn sample<'py>(
    py: Python<'py>,
    order: Order<'py>,
    split: Option<&str>,
    budget: Arguments<'py>,
) -> Made<Sample> {
    let unknown = |name| invalid(format_args!(r#"split is "train", "test" or None, not {name:?}"#));
    let split = split.map(|name| Split::named(name).ok_or_else(|| unknown(name))).transpose()?;
    let (template, request) = order.checked(design::Request::new().split(split))?;
    let drawn = Budget::new(py, budget)?.run(move |context, reporter| {
        tiltwise_design::sample_in(&template, &request, context, &|now| report(reporter, now))
    })?;
    let (stop, warnings) = (drawn.stop().map(|stop| stop.to_string()), drawn.template().warnings());
    Ok((Sample(drawn.into()), stop, warnings))
}

#[pyclass(frozen, module = "tiltwise._native")]
pub struct Sample(pub Arc<design::Sample>);

/// The kit, the seed, the boards, the pars and the numbers.
type State = (String, u64, Vec<u8>, Vec<u32>, Vec<u32>);

impl Sample {
    /// Asks for the memory of a copy of so many levels.
    fn require(&self, levels: usize) -> PyResult<()> {
        let level = self.0.template().level();
        require(levels.saturating_mul(2 * level.width() * level.height() + 64))
    }
}

#[pymethods]
impl Sample {
    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn get(&self, index: usize) -> PyResult<Level> {
        self.0
            .get(index)
            .map(Level::from)
            .ok_or_else(|| PyIndexError::new_err("there is no such level"))
    }

    fn pars<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i32>>> {
        py.import("numpy")?;
        require(size_of_val(self.0.pars()))?;
        Ok(PyArray1::from_slice(py, bytemuck::cast_slice(self.0.pars())))
    }

    /// The indices must be those of levels.
    fn pick(&self, indices: PyReadonlyArray1<i64>) -> PyResult<Sample> {
        let indices = indices.as_slice()?;
        self.require(indices.len())?;
        Ok(Sample(self.0.pick(indices.iter().map(|&index| index as usize)).into()))
    }

    fn state(&self) -> PyResult<(Level, State)> {
        self.require(self.0.len())?;
        let (template, (seed, boards, pars, numbers)) = (self.0.template(), self.0.parts());
        Ok((template.level().clone().into(), (template.kit_text(), seed, boards, pars, numbers)))
    }

    #[staticmethod]
    fn of_state(template: &Level, state: State) -> PyResult<Sample> {
        let (level, (kit, seed, boards, pars, numbers)) =
            (tiltwise::Level::clone(template.level()), state);
        let sample = design::Sample::from_parts(level, &kit, (seed, boards, pars, numbers));
        Ok(Sample(sample.ok_or_else(|| invalid("the pickled sample is damaged"))?.into()))
    }
}
