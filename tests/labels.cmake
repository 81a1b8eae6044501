# CTest reads this after it has found the tests.
function(label_tests label)
  foreach(pattern IN LISTS ARGN)
    set(matching ${clsort_tests_TESTS})
    list(FILTER matching INCLUDE REGEX "${pattern}")
    if(NOT matching)
      message(FATAL_ERROR "No test is named ${pattern}")
    endif()
    set_tests_properties(${matching} PROPERTIES LABELS ${label})
  endforeach()
endfunction()

if(NOT clsort_tests_TESTS)
  return()
endif()

# On a CPU these take most of the time, chiefly to build the GPU's kernels in many shapes.
label_tests(slow
  "^(SampleSort|Tuned|Trust|Faults|Pieces|Labs|Meetings)\\." /NamedOperation "/Waves\\." "/(radix|gpu)$" LongAndShortKeys EveryVectorWidth DefaultTuning
  RandomText RandomSortsOfManyKinds RandomTables "(Exercises|Answers)\\.(Each|NoFault)" AWrongKernel BrokenKernel
  MemoryHolds "Cli\\.(Bench|LargeSizes)" ArraysKeep WholeRowsMove AWritePastTheEnd EachAllocation MemoryIsWhat)

# AddressSanitizer cannot start under their `ulimit -v`, or adds to the memory or the crashes that they watch.
label_tests(unsanitizable HugeClaims Hardships MemoryHolds LastWords)
# Nor can it start under Oclgrind.
label_tests(unsanitizable "^Exercises\\.(Each|NoFault|Oclgrind|ALecturer|AKernelPrints)")

# Under a sanitizer these would only repeat host code, at length.
label_tests(repetitive
  "Trust\\.(Every|TheTrial|TheOther|ThePro|TheSelf|Corr)" "^(Tuned|SampleSort|Meetings)\\." /NamedOperation DefaultTuning "/(radix|gpu)$"
  "(Half|Zeros|Every).*/host_" "Contract.Every(Distri|Key)" "Zeros.*fused" "Pieces\\.(Every|MoreThan|TopK)" RandomText
  RandomTables ManyKinds BrokenKernel AWrongKernel Cache "^Answers" "Top\\.EveryDistri"
  EveryClassAtOnce LargeSizes AWritePast "/Waves\\.")
