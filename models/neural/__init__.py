"""BiLSTM-CRF and FTCN, which need no pretrained weights."""
