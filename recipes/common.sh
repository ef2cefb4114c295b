# What the recipes share. Each takes DATA and WORK, runs in the root of a clone, writes its models
# into WORK, and resumes if it is run again.
set -euo pipefail
data=${1:?the folder of corpora} work=${2:?a folder to work in}
gold=$work/gold

# glibc would hand each batch's memory back to the system, and fault it in again for the next.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000

[[ -f $gold/conll_few.jsonl ]] || python -m recipes.gold "$data" "$gold"

# Usage: NAME GOLD... FLAGS
train() {
  [[ -f $work/$1/nerbeam.json ]] || nerbeam train --output "$work/$1" "${@:2}" \
    --map-label={NORP=MISC,Product=MISC,Facility=LOC,Date=O,Money=O} \
    --context-pieces 128 --relabel-below 0.9 --augment --capitals --only-gold-labels
}
