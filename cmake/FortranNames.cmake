# Writes the module h5slab's constants and predefined ids, from the lists that the C interface has.

# h5slab_write_fortran_names(DIRECTORY): writes the files that fortran/hdf5/ includes.
function(h5slab_write_fortran_names directory)
  set(header "${PROJECT_SOURCE_DIR}/include/h5slab/hdf5.h")
  set(table "${PROJECT_SOURCE_DIR}/src/standalone/predefined.txt")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}" "${table}")

  set(number "^#define (H5(E|F|I|P|S|T)_[A-Z0-9_]+) \\(?(-?[0-9]+)\\)?$")
  file(STRINGS "${header}" lines REGEX "${number}")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "${number}" line "${line}")
    set(declaration "parameter, public :: ${CMAKE_MATCH_1}_F = ${CMAKE_MATCH_3}\n")
    if(CMAKE_MATCH_1 MATCHES "^H5(E_DEFAULT|P_DEFAULT|S_ALL|S_BLOCK|I_INVALID_HID)$")
      string(APPEND constants "integer(hid_t), ${declaration}")
    else()
      string(APPEND constants "integer, ${declaration}")
    endif()
  endforeach()

  file(STRINGS "${table}" lines REGEX "^H5T_[A-Z0-9_]+ +[^ =]")
  set(index 0)
  foreach(line IN LISTS lines)
    string(REGEX MATCH "^[^ ]+" name "${line}")
    string(APPEND c_ids "${name},\n")
    string(APPEND variables "integer(hid_t), public, protected :: ${name} = H5I_INVALID_HID_F\n")
    string(APPEND assignments "${name} = predefined_type(${index})\n")
    math(EXPR index "${index} + 1")
  endforeach()

  foreach(part IN ITEMS constants c_ids variables assignments)
    file(CONFIGURE OUTPUT "${directory}/h5slab_${part}.inc" CONTENT "${${part}}")
  endforeach()
endfunction()
