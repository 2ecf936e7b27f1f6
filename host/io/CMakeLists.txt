find_package(HighFive 3 REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
find_library(LZF_LIBRARY lzf REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

host_library(io
  SOURCES array_reader.cpp array_writer.cpp arrays.cpp atomic_file.cpp cells.cpp csv_layout.cpp
          csv_reader.cpp csv_writer.cpp grid.cpp hdf5.cpp matlab.cpp numpy.cpp selection.cpp
          slab.cpp table.cpp zip.cpp
  USES scvhost_base
  PRIVATE HighFive::HighFive ${LZF_LIBRARY} ${MATIO_LIBRARY} ${ZIP_LIBRARY})
