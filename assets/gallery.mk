# The pictures of docs/gallery.md and the README's animations, drawn from configs/.

GALLERY := double_slit lens prism brewster bragg_mirror whispering_gallery crystal_bend \
	phased_array wifi_coverage
DRAW = $(BUILD)/fdtd $< --headless --quiet --threads 1 --output $(BUILD)/gallery/$(basename $(<F))
ENCODE := ffmpeg -loglevel error -y

.PHONY: gallery

gallery: $(GALLERY:%=assets/gallery/%.webp) assets/wave.gif assets/ball_lens.webp ## draw the gallery and the animations

assets/gallery/%.webp: configs/%.ini $(BUILD)/fdtd
	@mkdir -p $(@D)
	$(DRAW) --frames 1 --set view.size=880,495
	$(ENCODE) -i $(BUILD)/gallery/$*/frames/000000.png -quality 70 $@

# A period of the steady wave. Few colours and no dither keep the file small.
assets/wave.gif: configs/wave.ini $(BUILD)/fdtd
	$(DRAW) --frames 12 --set output.loop=on --set view.size=720,480
	$(ENCODE) -framerate 50/3 -i $(BUILD)/gallery/wave/frames/%06d.png -filter_complex \
		'split[a][b];[a]palettegen=40[p];[b][p]paletteuse=dither=none' $@

# One turn of the camera, over whole periods.
assets/ball_lens.webp: configs/ball_lens.ini $(BUILD)/fdtd
	$(DRAW) --frames 120 --set view.spin=3 --set view.size=720,440 --set output.fps=15
	$(ENCODE) -framerate 15 -i $(BUILD)/gallery/ball_lens/frames/%06d.png -c:v libwebp \
		-loop 0 -quality 72 $@
