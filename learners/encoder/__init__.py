"""The learner `encoder`: a small pretrained network under a light head, run without PyTorch."""
