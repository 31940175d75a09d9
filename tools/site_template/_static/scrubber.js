addEventListener("DOMContentLoaded", () => {
  for (const scrubber of document.querySelectorAll(".scrubber")) {
    const frames = JSON.parse(scrubber.dataset.frames);
    const [slider, value, picture, readout] = ["input", "output", "img", "p"].map((tag) => scrubber.querySelector(tag));
    // Fetch the frames when the reader comes near, so that dragging never waits for one.
    const preload = () => frames.forEach((frame) => (frame.image ??= Object.assign(new Image(), { src: frame.src })));
    scrubber.addEventListener("pointerenter", preload);
    slider.addEventListener("focus", preload);
    slider.addEventListener("input", () => {
      const frame = frames[slider.value];
      picture.src = frame.src;
      value.textContent = slider.ariaValueText = frame.value;
      readout.textContent = frame.readout;
    });
  }
});
