# Static libraries that expose nothing but their interface. Each is one object, in which all other
# names are local. Cargo's archive also defines sqrt, __divdc3 and many more, which a linker would
# take for the program's own calls.

# h5slab_add_archive(TARGET NAME [LANGUAGE language] [OBJECTS library...] [CARGO target archive])
#
# Makes libNAME.a from object libraries, without their hidden names, and from an archive that
# `target` has cargo build, of which only the C interface stays.
function(h5slab_add_archive target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "LANGUAGE" "OBJECTS;CARGO")
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.o")
  set(files "")
  foreach(library IN LISTS arg_OBJECTS)
    list(APPEND files $<TARGET_OBJECTS:${library}>)
    # Names can be made local only in machine code.
    target_compile_options(${library} PRIVATE
      "$<$<OR:$<COMPILE_LANG_AND_ID:C,GNU,Clang>,$<COMPILE_LANG_AND_ID:Fortran,GNU>>:-fno-lto>")
  endforeach()
  # Without their groups, local definitions cannot give way to another library's of the same name.
  set(edits --localize-hidden --remove-section=.group)
  if(arg_CARGO)
    list(POP_BACK arg_CARGO archive)
    list(APPEND files "${archive}")
    list(APPEND edits --wildcard --keep-global-symbol=H5* --keep-global-symbol=h5slab_*
      --remove-section=.llvmbc --remove-section=.llvmcmd)
  endif()
  add_custom_command(OUTPUT "${object}"
    COMMAND "${CMAKE_LINKER}" -r --whole-archive ${files} -o "${object}"
    COMMAND "${CMAKE_OBJCOPY}" ${edits} "${object}"
    DEPENDS ${arg_OBJECTS} ${arg_CARGO} ${files}
    COMMAND_EXPAND_LISTS VERBATIM)

  if(NOT arg_LANGUAGE)
    set(arg_LANGUAGE C)
  endif()
  add_library(${target} STATIC "${object}")
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}
    LINKER_LANGUAGE ${arg_LANGUAGE}
    ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>") # The same for each configuration.
endfunction()
