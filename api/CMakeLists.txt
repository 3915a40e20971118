add_library(gda_api STATIC
  attack.cpp attack_folder.cpp commands.cpp devices.cpp evaluation.cpp files.cpp job.cpp policy_file.cpp
  report_parts.cpp reports.cpp run_folder.cpp search.cpp settings.cpp
  collections/commands.cpp collections/job.cpp collections/model_files.cpp collections/reports.cpp collections/swap.cpp
  reproduce/cell_data.cpp reproduce/cells.cpp reproduce/experiments.cpp reproduce/figures.cpp reproduce/reproduce.cpp
  reproduce/svg.cpp reproduce/tables.cpp)
foreach(name attacks autogda best gams)
  gda_embed(gda_api reproduce/${name}.toml)
endforeach()
target_link_libraries(gda_api PUBLIC gda_datasets gda_rl nlohmann_json::nlohmann_json PRIVATE gda_cpu tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
# A program looks for the CUDA module beside itself.
target_link_options(gda_api INTERFACE "LINKER:-rpath,$ORIGIN")
if(TARGET gda_cuda)
  add_dependencies(gda_api gda_cuda)
endif()
