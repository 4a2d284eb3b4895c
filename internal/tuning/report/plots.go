package report

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/kerngen/kerngen/internal/tuning/timing"
)

// palette follows Okabe and Ito, whose colours stay apart for colour-blind readers.
var palette = []color.Color{
	color.RGBA{213, 94, 0, 255}, color.RGBA{0, 114, 178, 255}, color.RGBA{0, 158, 115, 255},
	color.RGBA{230, 159, 0, 255}, color.RGBA{204, 121, 167, 255}, color.RGBA{86, 180, 233, 255},
}

var (
	faint  = color.Gray{215}
	medium = color.Gray{110}
	sans   = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 11}
)

// chart is a plot with its legend below it.
type chart struct {
	*plot.Plot
	legends []plot.Legend
}

func newChart(title, x, y string) *chart {
	c := &chart{Plot: plot.New()}
	c.Title.Text, c.X.Label.Text, c.Y.Label.Text = title, x, y
	styles := []*draw.TextStyle{&c.Title.TextStyle, &c.X.Label.TextStyle, &c.Y.Label.TextStyle, &c.X.Tick.Label,
		&c.Y.Tick.Label}
	for _, style := range styles {
		style.Font = sans
	}
	c.Title.Padding, c.X.Scale = 6, plot.LogScale{}
	return c
}

// line draws a line, and lists it in the legend if it has a name.
func (c *chart) line(name string, shade color.Color, width vg.Length, points plotter.XYs, dashes ...vg.Length) {
	if len(points) == 0 {
		return
	}
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: shade, Width: width, Dashes: dashes}}
	if c.Add(line); name != "" {
		c.list(name, line)
	}
}

func (c *chart) list(name string, thumbnail plot.Thumbnailer) {
	legend := plot.NewLegend()
	legend.Left, legend.Top, legend.TextStyle.Font, legend.ThumbnailWidth = true, true, sans, 16
	legend.Add(name, thumbnail)
	c.legends = append(c.legends, legend)
}

// label writes text to the left of a point, and below it.
func (c *chart) label(text string, x, y float64) {
	style := draw.TextStyle{Color: medium, Font: sans, Handler: plot.DefaultTextHandler,
		XAlign: draw.XRight, YAlign: draw.YTop}
	c.Add(&plotter.Labels{XYs: plotter.XYs{{X: x, Y: y}}, Labels: []string{text},
		TextStyle: []draw.TextStyle{style}, Offset: vg.Point{X: -3}})
}

func (c *chart) svg() ([]byte, error) {
	const width, height, columns, rowHeight, margin = 400, 270, 3, 15, 8
	rows := (len(c.legends) + columns - 1) / columns
	below := vg.Length(rows * rowHeight)
	canvas := vgsvg.New(width, height+below)
	page := draw.New(canvas)
	page.FillPolygon(color.White, []vg.Point{{}, {X: width}, page.Max, {Y: page.Max.Y}})
	c.Draw(draw.Crop(page, margin, -2*margin, below+margin, -margin))
	strip, tiles := draw.Crop(page, 3*margin, 0, 0, -height), draw.Tiles{Rows: rows, Cols: columns}
	for i, legend := range c.legends {
		legend.Draw(tiles.At(strip, i%columns, i/columns))
	}
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	// Few readers have the font that the library measures with; Arial has its metrics.
	text := bytes.ReplaceAll(out.Bytes(), []byte("Liberation Sans"), []byte("Liberation Sans,Arial,sans-serif"))
	return fmt.Appendf(text, "<!-- %s -->\n", Mark), err
}

// powers puts labelled ticks at the powers of base.
func powers(base float64, label func(float64) string) plot.TickerFunc {
	return func(low, high float64) (ticks []plot.Tick) {
		for v := math.Pow(base, math.Ceil(math.Log(low)/math.Log(base)-1e-9)); v <= high; v *= base {
			ticks = append(ticks, plot.Tick{Value: v, Label: label(v)})
		}
		return ticks
	}
}

// steps puts up to eight ticks at round numbers from zero.
func steps(_, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10(high/8)))
	for _, factor := range []float64{2, 2.5, 2} {
		if high/step > 8 {
			step *= factor
		}
	}
	for v := 0.0; v <= high; v += step {
		ticks = append(ticks, plot.Tick{Value: v, Label: plain(v)})
	}
	return ticks
}

func plain(v float64) string { return fmt.Sprintf("%.4g", v) }

func (k kernel) plots(name string) (figures []figure, err error) {
	add := func(c *chart, suffix, caption string) {
		if err == nil {
			var svg []byte
			svg, err = c.svg()
			figures = append(figures, figure{name + suffix + ".svg", caption, svg})
		}
	}
	add(k.profile(), "-profile", "Speed of each variant on aligned buffers. Dashed lines mark the sizes of the caches.")
	if p := k.last(); k.hasFlops() && traffic(p) > 0 {
		add(k.roofline(), "-roofline", fmt.Sprintf("Arithmetic intensity is %.3g flops a byte at the largest size. "+
			"Each dot is the best variant's top speed with its data in one level.", p.Work.Flops/traffic(p)))
	}
	if k.rates(k.Entries.Points, aligned(timing.Dispatch)) != nil {
		add(k.entries(), "-entries", "Speed of each entry point, by the wall's clock.")
	}
	return figures, err
}

// bySize returns an empty chart of speed against the bytes of a call.
func (k kernel) bySize(title string) *chart {
	_, unit := k.units()
	c := newChart(title, "bytes per call", unit)
	c.X.Tick.Marker = powers(32, byteSize)
	return c
}

// rates returns a curve for such a chart, through the points that have a time.
func (k kernel) rates(points []timing.Point, nanos func(timing.Point) float64) (curve plotter.XYs) {
	for _, p := range points {
		if nanos(p) > 0 && k.work(p) > 0 {
			curve = append(curve, plotter.XY{X: float64(max(p.Footprint, 1)), Y: k.work(p) / nanos(p)})
		}
	}
	return curve
}

func aligned(variant string) func(timing.Point) float64 {
	return func(p timing.Point) float64 { return p.Nanos(variant, timing.Aligned) }
}

func (k kernel) profile() *chart {
	c := k.bySize(k.Kernel)
	c.Y.Tick.Marker = plot.TickerFunc(steps)
	of := func(variant string) plotter.XYs { return k.rates(k.Points, aligned(variant)) }
	defaults, others := k.defaults(), "other candidates"
	for _, t := range k.Points[0].Timings {
		if t.Placement == timing.Aligned && !slices.Contains(defaults, t.Variant) {
			c.line(others, faint, 0.7, of(t.Variant))
			others = ""
		}
	}
	for i, variant := range defaults {
		c.line(variant, palette[i%len(palette)], 1.8, of(variant))
	}
	nanos := func(p timing.Point) float64 { return p.Nanos(k.best(p), timing.Aligned) }
	c.line("best for the range", color.Black, 1.2, k.rates(k.Points, nanos), 2, 2)
	c.X.Min = max(c.X.Min, 1)
	c.X.Max, c.Y.Min, c.Y.Max = max(c.X.Max, 2*c.X.Min), 0, max(1.12*c.Y.Max, 1e-9)
	for _, l := range k.machine.levels {
		if at := float64(l.bytes); c.X.Min < at && at <= c.X.Max {
			c.line("", medium, 0.6, plotter.XYs{{X: at}, {X: at, Y: c.Y.Max}}, 4, 3)
			c.label(l.name, at, c.Y.Max)
		}
	}
	return c
}

func (k kernel) roofline() *chart {
	c := newChart(k.Kernel+" under the roofline", "flops per byte", "GFLOP/s")
	c.Y.Scale, c.X.Tick.Marker, c.Y.Tick.Marker = plot.LogScale{}, powers(10, plain), powers(2, plain)
	tops := make([]plotter.XY, len(k.machine.levels))
	low, high := 0.02, 20.0
	for _, p := range k.Points {
		top, rate := &tops[k.machine.levelOf(p.Footprint)], k.rate(p, k.best(p))
		if rate > top.Y && traffic(p) > 0 && k.machine.settled(p.Footprint) {
			*top = plotter.XY{X: p.Work.Flops / traffic(p), Y: rate}
			low, high = min(low, top.X/2), max(high, 2*top.X)
		}
	}
	for i, l := range k.machine.levels {
		if l.bandwidth > 0 {
			c.line(fmt.Sprintf("%s, %s GB/s", l.name, number(l.bandwidth)), palette[i%len(palette)], 1.2,
				plotter.XYs{{X: low, Y: low * l.bandwidth}, {X: k.peak() / l.bandwidth, Y: k.peak()}})
		}
	}
	ridge := k.peak() / max(k.machine.levels[0].bandwidth, k.peak()/high)
	roof := plotter.XYs{{X: ridge, Y: k.peak()}, {X: high, Y: k.peak()}}
	c.line("peak, "+number(k.peak())+" GFLOP/s", color.Black, 1.2, roof)
	for i, top := range tops {
		if top.Y > 0 {
			style := draw.GlyphStyle{Color: palette[i%len(palette)], Radius: 4, Shape: draw.CircleGlyph{}}
			c.Add(&plotter.Scatter{XYs: plotter.XYs{top}, GlyphStyle: style})
		}
	}
	c.Y.Max *= 1.5
	return c
}
