#pragma once

// What the stored numbers of an HDF5 data set mean, and whether they are there at all.

#include <highfive/H5DataSet.hpp>
#include <string>

#include "host/io/packing.hpp"

namespace scvhost {

/// `object` is a data set or a file.
Attribute attribute_of(const HighFive::Object& object, const std::string& name);

Packing packing_of(const HighFive::DataSet& data);

/// HDF5 gives its fill value, mostly 0, for what it cannot find. This refuses a data set that was
/// never written, and a virtual one that lacks a source or leaves a part without one.
void require_values(const HighFive::DataSet& data);

}  // namespace scvhost
