"""A user's script: two reads that are worth h5slab's while, and one that is not."""

import h5py
import numpy as np

field = np.arange(1_000_000, dtype="f4").reshape(1000, 1000)
with h5py.File("field.h5", "w") as file:
    file.create_dataset("field", data=field, chunks=(100, 100), compression="gzip")
with h5py.File("field.h5") as file:
    for part in np.s_[:, :], np.s_[::2, ::2], np.s_[0, :3]:
        assert np.array_equal(file["field"][part], field[part])
