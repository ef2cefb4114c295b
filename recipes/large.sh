#!/usr/bin/env bash
# Trains the two adapters as WORK/open and WORK/large. Usage: recipes/large.sh DATA WORK
source "$(dirname "$0")/common.sh"

# These stages see only our own labels, our own text and a corpus under CC BY.
train english --adapter --base FacebookAI/xlm-roberta-large@c23d21b0620b635a76227c604d44e43a9f0ee389 \
  --layers 20 "$gold"/{en_today_train,news_tweets}.jsonl recipes/written/{vi,en}.muc \
  --share="$gold/news_tweets.jsonl=0.4" --epochs 1 --batch-pieces 512 --seed 1
