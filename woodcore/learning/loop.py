"""The one training loop."""

import math
import time
from collections import deque
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from woodcore.errors import WoodcoreError
from woodcore.learning.augmentation import AUGMENTATIONS, DRAWS
from woodcore.learning.checkpoints import Checkpoint, Position, Tensors
from woodcore.learning.journal import Point
from woodcore.learning.learner import Learner
from woodcore.learning.recorder import Recorder
from woodcore.learning.samples import Sample, Sampler, in_batches
from woodcore.learning.stages import Stage, stages_of
from woodcore.learning.workload import Speed, Workload
from woodcore.progress import Progress

_POINTS_PER_EPOCH = 5
_LEAST_STEPS_PER_POINT = 10
_STEPS_TIMED = 30
_LOOKING_PER_LEARNING = 1 / 3
# Compiling takes up to a minute or two, and saves perhaps a third.
_SECONDS_WORTH_COMPILING = 600


class Loop:
    def __init__(
        self,
        learner: Learner,
        sampler: Sampler,
        labels: Tensor,
        seed: int,
        recorder: Recorder,
        progress: Progress,
    ) -> None:
        """`labels` has the class of each image in the manifest."""
        self._learner, self._sampler, self._recipe = learner, sampler, sampler.recipe
        self._labels, self._seed = labels, seed % 2**32
        self._recorder, self._progress = recorder, progress
        self._position, self._best = Position(), Tensors()
        self._validation = sampler.validation()
        self._workload = Workload.of(self._recipe, sampler.manifest)
        self._frozen: tuple[Tensor, Tensor] | None = None
        self._paces: deque[float] = deque(maxlen=_STEPS_TIMED)
        self._tally = torch.zeros(2, device=learner.device.place)
        self._compiling_weighed = False
        self._class_weights = None
        if self._recipe.network == "texture":  # as in quick, every wood is equally likely
            counts = labels[sampler.images("learn")].bincount()
            self._class_weights = (1 / counts).to(learner.device.place)

    def keep_as_first(self) -> None:
        """Make the untrained weights the ones to beat."""
        self._validate(
            "Start", self._learner.describe(self._validation, "Checking", self._progress)
        )

    def run(self, resumed: Checkpoint | None) -> None:
        """Train through all stages, and leave the weights that validated best in the model."""
        if resumed:
            self._position, self._best = resumed.position, resumed.best
            self._learner.model.load_state_dict(resumed.model)
            self._tally += torch.tensor(resumed.position.tally[:2]).to(self._tally)
            if resumed.scaler:
                self._learner.scaler.load_state_dict(resumed.scaler)
        for stage in stages_of(self._recipe)[self._position.stage :]:
            self._learner.begin(stage)
            if resumed:
                self._learner.restore_optimiser(resumed.optimiser)
                resumed = None
            position = self._position
            while not stage.is_over(position):
                self._epoch(stage)
            if position.epoch < stage.epochs:
                self._recorder.log(f"Stopped: no gain in {position.without_gain} epochs.")
            self._position = Position(
                position.stage + 1, earlier_epochs=self._epochs_done(), best=position.best
            )
            self._frozen = None
        self._learner.model.load_state_dict(self._best)
        self._recorder.log(f"Kept the weights of epoch {self._recorder.journal.kept_epoch:g}.")

    def _epoch(self, stage: Stage) -> None:
        learner, position = self._learner, self._position
        chance = np.random.default_rng([self._seed, position.stage, position.epoch])
        samples = self._sampler.training(chance)
        batches = in_batches(chance.permutation(len(samples)), self._recipe.batch_size)
        draws = chance.uniform(-1, 1, (len(samples), DRAWS)).astype(np.float32)
        seeds = chance.integers(2**32, size=len(batches)).tolist()
        labels = self._labels_of(samples)
        if stage.head_only and self._frozen is None:
            # Frozen layers say the same in every epoch, so they are asked once.
            both = learner.describe(
                [*samples, *self._validation], "Describing the patches", self._progress
            )
            self._frozen = both[: len(samples)], both[len(samples) :]

        title = f"{stage.name}, epoch {position.epoch + 1} of {stage.epochs}"
        points = min(_POINTS_PER_EPOCH, max(1, len(batches) // _LEAST_STEPS_PER_POINT))
        self._progress(title, position.step, len(batches))
        for batch in batches[position.step :]:
            started = time.monotonic()
            learner.device.seed(seeds[position.step])
            if self._frozen:
                features = self._frozen[0][batch]
            else:
                features = self._features([samples[i] for i in batch], draws[batch])
            rate = stage.rate(position, len(batches))
            self._tally += learner.step(features, labels[batch], rate, self._class_weights)
            del features  # its gradient graph would break the recording of a replay
            position.tally[2] += len(batch)
            position.step += 1
            self._recorder.journal.steps += 1
            if position.step * points % len(batches) < points:
                self._add_training_point(stage, position.step / len(batches))
            if not stage.head_only:
                self._paces.append((time.monotonic() - started) / len(batch))
                self._look_ahead(stage, position.step / len(batches))
            self._recorder.publish()
            self._recorder.save_if_due(self._checkpoint, epoch_ended=False)
            self._progress(title, position.step, len(batches))

        if self._frozen:
            features = self._frozen[1]
        else:
            features = learner.describe(self._validation, f"{title}: checking", self._progress)
        stage.end_epoch(position, self._validate(stage.name, features, ahead=1))
        self._recorder.save_if_due(self._checkpoint, epoch_ended=True)

    def _features(self, batch: Sequence[Sample], draws: np.ndarray) -> Tensor:
        # With more processes than samples, an idle one still has to take part in the step.
        share = self._learner.team.share if self._learner.team.rank < len(batch) else slice(1)
        pixels = self._learner.store.batch(batch[share])
        if chosen := [index for index, sample in enumerate(batch[share]) if sample.augmented]:
            own = torch.from_numpy(draws[share][chosen]).to(pixels.device)
            pixels[chosen] = AUGMENTATIONS[self._recipe.augmentation](pixels[chosen], own)
        return self._learner.features_to_learn_from(pixels, len(batch))

    def _add_training_point(self, stage: Stage, share_of_epoch: float) -> None:
        loss, accuracy = (total / self._position.tally[2] for total in self._tally.tolist())
        self._refuse_divergence(loss)
        epoch = self._epochs_done() + share_of_epoch
        self._recorder.journal.points.append(Point(stage.name, "training", epoch, loss, accuracy))
        self._tally.zero_()
        self._position.tally[2] = 0

    @torch.no_grad()
    def _validate(self, stage: str, features: Tensor, ahead: int = 0) -> float:
        """Keep the weights if they are the best yet. Returns the score that the recipe watches."""
        model, journal = self._learner.model, self._recorder.journal
        scores, labels = model.head(features), self._labels_of(self._validation)
        right = int((scores.argmax(1) == labels).sum())
        measured = float(nn.functional.cross_entropy(scores, labels)), right / len(labels)
        loss, accuracy = self._learner.team.from_leader(measured)
        self._refuse_divergence(loss)
        epoch = self._epochs_done() + ahead
        journal.points.append(Point(stage, "validation", epoch, loss, accuracy))
        score = [accuracy, -loss] if self._recipe.watch == "accuracy" else [-loss, accuracy]
        if self._position.best is None or score > self._position.best:
            self._position.best, journal.kept_epoch = score, epoch
            self._best = {
                name: part.to("cpu", copy=True) for name, part in model.state_dict().items()
            }
        self._recorder.log(
            f"Epoch {epoch:g} ({stage.lower()}): validation loss {loss:.4f}, accuracy "
            f"{accuracy:.1%}{', the best so far' if journal.kept_epoch == epoch else ''}."
        )
        return score[0]

    def _look_ahead(self, stage: Stage, share_of_epoch: float) -> None:
        """Work out the time left, and compile the network if that is long enough to repay it."""
        learning, journal = float(np.median(self._paces)), self._recorder.journal
        speed = Speed("", 0, 0, learning * _LOOKING_PER_LEARNING, learning)
        epochs = stage.epochs - self._position.epoch - share_of_epoch
        left = epochs * self._workload.epoch_seconds(speed) + self._workload.after * speed.looking
        journal.seconds_left, journal.images_per_second = left, 1 / learning
        on_cuda = self._learner.device.place.type == "cuda"
        if on_cuda and len(self._paces) == _STEPS_TIMED and not self._compiling_weighed:
            self._compiling_weighed = True
            if self._learner.team.from_leader(left > _SECONDS_WORTH_COMPILING):
                self._recorder.log("Compiling the network, which takes a minute or two.")
                self._learner.compile()

    def _checkpoint(self) -> Checkpoint:
        learner = self._learner
        self._position.tally[:2] = self._tally.tolist()
        return Checkpoint(
            self._position,
            self._recorder.journal,
            learner.scaler.state_dict(),
            learner.model.state_dict(),
            self._best,
            learner.optimiser_state(),
        )

    def _labels_of(self, samples: Sequence[Sample]) -> Tensor:
        return self._labels[[sample.image for sample in samples]].to(self._learner.device.place)

    def _epochs_done(self) -> int:
        return self._position.earlier_epochs + self._position.epoch

    def _refuse_divergence(self, loss: float) -> None:
        if not math.isfinite(loss):
            raise WoodcoreError(
                "Training went out of control: its loss is no longer a number. Train again with "
                "a lower learning rate."
            )
