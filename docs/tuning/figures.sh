#!/bin/bash
# Usage: docs/tuning/figures.sh
# Retakes the plots of docs/tuning.md, and the tables that it links to, on an idle machine.
set -euo pipefail
source docs/tuning/module.sh classic templates/classic
cp "$root/docs/tuning/inputs_test.go.txt" classic/inputs_test.go
"$kerngen" profile -calls -isa avx2,go,cvector ./classic | sed '/^wrote /d' >results.txt
cp results.txt kerngen-profile/{sum,add,intsum,hornerdatafirst,hornercoeffirst}-profile.svg kerngen-profile/{sum,hornerdatafirst}-roofline.svg "$root/docs/tuning"
