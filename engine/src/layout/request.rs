//! The two selections of a read or write, checked against the array that is stored.

use super::Layout;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RequestError {
    #[error("the file space has rank {given} but the dataset has rank {rank}")]
    Rank { given: usize, rank: usize },
    #[error("one of the file space and the dataset is null, and the other is a scalar")]
    NullAndScalar,
    #[error("the memory space selects {memory} elements but the file space selects {file}")]
    Counts { memory: u64, file: u64 },
}

impl Layout {
    /// How many elements a request moves to or from the array that this layout lies in. Without
    /// `file` it is for the whole array; without `memory`, that side takes any number. The file
    /// space may have other sizes, so its selection is still to be checked against these.
    pub fn check_request(
        &self,
        memory: Option<&Layout>,
        file: Option<&Layout>,
    ) -> Result<u64, RequestError> {
        file.map_or(Ok(()), |file| self.check_same_rank(file))?;
        let file = file.map_or(self.array_elements(), Layout::count);
        match memory.map(Layout::count) {
            Some(memory) if memory != file => Err(RequestError::Counts { memory, file }),
            _ => Ok(file),
        }
    }

    fn check_same_rank(&self, file: &Layout) -> Result<(), RequestError> {
        let (given, dims) = (file.dims(), self.dims());
        if given.len() != dims.len() {
            return Err(RequestError::Rank { given: given.len(), rank: dims.len() });
        }
        if dims.is_empty() && file.array_elements() != self.array_elements() {
            return Err(RequestError::NullAndScalar);
        }
        Ok(())
    }
}
