find_package(HighFive 3 REQUIRED)
find_package(pugixml 1.15 REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
find_library(NETCDF_LIBRARY netcdf REQUIRED)
find_library(LZF_LIBRARY lzf REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

host_library(io
  SOURCES array_reader.cpp array_writer.cpp arrays.cpp atomic_file.cpp cells.cpp csv_layout.cpp
          csv_reader.cpp csv_writer.cpp decimal_mark.cpp grid.cpp hdf5.cpp hdf5_storage.cpp
          heading.cpp matlab.cpp netcdf.cpp numpy.cpp packing.cpp selection.cpp sheet_choice.cpp
          slab.cpp table.cpp unfolding.cpp xlsx.cpp zip.cpp
  USES scvhost_base
  PRIVATE HighFive::HighFive ${LZF_LIBRARY} ${MATIO_LIBRARY} ${NETCDF_LIBRARY} ${ZIP_LIBRARY}
          pugixml::pugixml spdlog::spdlog)
target_include_directories(scvhost_io SYSTEM PRIVATE ${BOOST_HEADERS})
