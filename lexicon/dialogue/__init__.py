"""What words mean in the light of earlier turns: proposals, answers to them and rejections."""
