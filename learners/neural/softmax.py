"""The decoder that labels each token on its own."""

from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from dem.learners.neural.batches import Batch
from dem.learners.neural.network import Network, Reader, Task, targets
from dem.learners.prediction import Prediction


class SoftmaxTagger(Network):
    def __init__(self, reader: Reader, task: Task) -> None:
        super().__init__()
        self.reader, self.task = reader, task
        self.output = nn.Linear(reader.size, len(task.labels))

    def forward(self, batch: Batch) -> Tensor:
        return batch.unpadded(self.output(self.reader(batch))).float()

    def loss(self, batch: Batch) -> Tensor:
        return cross_entropy(self(batch), targets(batch, self.task.labels), reduction="sum")

    def decode(self, batch: Batch) -> Prediction:
        return self._prediction(batch, self.task.labels, self(batch).softmax(1).cpu().numpy())
