"""The hook's decisions over past logs and labelled cases."""
