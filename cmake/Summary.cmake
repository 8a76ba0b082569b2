# Says which parts will be built. Each part's own file sets h5slab_PART_note: what the part is built
# with, or what it lacks.

set(summary "h5slab ${PROJECT_VERSION} will build:")
macro(h5slab_summarise label target note)
  set(verdict "no: ")
  if(TARGET h5slab::${target})
    set(verdict "yes,")
  endif()
  string(SUBSTRING "${label}                        " 0 24 column)
  string(APPEND summary "\n     ${column} ${verdict} ${note}")
endmacro()

h5slab_summarise(libh5slab h5slab "with Rust ${h5slab_rust_version} (${H5SLAB_CARGO})")
h5slab_summarise(h5slab-run run "${h5slab_run_note}")
h5slab_summarise(libh5slab_hosted hosted "${h5slab_hosted_note}")
h5slab_summarise(h5slab-check check "${h5slab_check_note}")
h5slab_summarise(libh5slab_fortran fortran "${h5slab_fortran_note}")
h5slab_summarise(libh5slab_mpi mpi "${h5slab_mpi_note}")
h5slab_summarise(libh5slab_mpi_fortran mpi_fortran "${h5slab_mpi_fortran_note}")
if(TARGET h5slab::hosted)
  string(APPEND summary "\n     With them comes a hosted twin of each Fortran and MPI library.")
endif()
message(STATUS "${summary}")
