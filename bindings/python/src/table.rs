//! Every position of a level, as NumPy arrays.

use numpy::ndarray::ArrayView1;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray3};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use tiltwise::design;
use tiltwise_core::runtime::Context;

use crate::budget::{Arguments, Budget};
use crate::errors::unfinished;
use crate::level::{Level, Position};
use crate::memory::{FOR_COPIES, require};
use crate::observe::{Observations, Observer, bytes};

#[pyclass(frozen, module = "tiltwise._native")]
pub struct Table {
    owner: Py<Level>,
    table: design::Table,
}

#[pyfunction]
pub fn table<'py>(py: Python<'py>, level: Py<Level>, budget: Arguments<'py>) -> PyResult<Table> {
    let shared = level.get().with_room(FOR_COPIES)?.clone();
    let work = move |context: &Context| tiltwise_design::table_in(&shared, context);
    let table = Budget::new(py, budget)?.try_then_run(work)?.map_err(unfinished)?;
    Ok(Table { owner: level, table })
}

impl Table {
    /// A read-only array over a part of the table, with no copy.
    #[allow(unsafe_code)]
    fn view<'py>(
        this: &Bound<'py, Self>,
        part: fn(&design::Table) -> &[u32],
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        this.py().import("numpy")?;
        let entries = ArrayView1::from(bytemuck::cast_slice(part(&this.get().table)));
        // SAFETY: the array keeps `this` alive, and a frozen table neither changes nor moves its parts.
        let array = unsafe { PyArray1::borrow_from_array(&entries, this.clone().into_any()) };
        array.readwrite().make_nonwriteable();
        Ok(array)
    }

    fn at(&self, row: usize) -> PyResult<tiltwise::Position> {
        self.owner.get().with_room(FOR_COPIES)?;
        self.table.position(row).ok_or_else(|| PyIndexError::new_err("the table has no such row"))
    }

    /// Gives each of `rows` an equal part of `all`.
    fn draw_each(
        &self,
        rows: PyReadonlyArray1<i64>,
        all: &mut [u8],
        draw: impl Fn(&tiltwise::Position, &mut [u8]),
    ) -> PyResult<()> {
        let (py, rows) = (rows.py(), rows.as_slice()?);
        for (&row, part) in rows.iter().zip(all.chunks_mut((all.len() / rows.len().max(1)).max(1)))
        {
            py.check_signals()?;
            draw(&self.at(row as usize)?, part);
        }
        Ok(())
    }
}

#[pymethods]
impl Table {
    /// Four entries for each row.
    fn successors<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray1<i32>>> {
        Table::view(this, |table| table.successors().as_flattened())
    }

    fn distance<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray1<i32>>> {
        Table::view(this, design::Table::distances)
    }

    fn depth<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i32>>> {
        py.import("numpy")?;
        let rows = self.table.rows();
        require(rows * size_of::<i32>())?;
        let depths = (0..rows).map(|row| self.table.depth(row).unwrap_or_default() as i32);
        Ok(PyArray1::from_vec(py, py.detach(|| depths.collect())))
    }

    fn position(&self, py: Python, row: usize) -> PyResult<Position> {
        Ok(Position { owner: self.owner.clone_ref(py), position: self.at(row)? })
    }

    fn row(&self, position: &Position) -> Option<usize> {
        self.table.row(&position.position)
    }

    /// Four entries for each row.
    fn best<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        require(4 * self.table.rows())?;
        let best = || Vec::from_iter((0..self.table.rows()).map(|row| self.table.best(row)));
        Ok(PyArray1::from_vec(py, py.detach(best).into_flattened()))
    }

    /// Draws each of `rows` into its zeroed frame.
    fn draw(&self, rows: PyReadonlyArray1<i64>, mut frames: PyReadwriteArray3<u8>) -> PyResult<()> {
        self.draw_each(rows, frames.as_slice_mut()?, |position, cells| {
            self.owner.get().draw(position, cells)
        })
    }

    fn observe(
        &self,
        rows: PyReadonlyArray1<i64>,
        observer: &Observer,
        mut observations: Observations,
    ) -> PyResult<()> {
        self.draw_each(rows, bytes(&mut observations)?, |position, planes| {
            observer.draw(position, planes)
        })
    }
}
