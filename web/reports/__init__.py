"""`report.html`: one self-contained page, of bounded size, for a run or an evaluation."""
