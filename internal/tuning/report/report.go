// Package report presents timings as text, as an HTML page with plots, and in Go's benchmark format.
package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/tuning/timing"
)

// Mark is in every file of a report.
const Mark = "generated-by: kerngen profile"

// IsOwn reports whether text is that of a file of a report.
func IsOwn(text []byte) bool { return bytes.Contains(text, []byte(Mark)) }

// The names of a report's files, other than its plots.
const (
	PageName = "report.html"
	DataName = "bench.txt"
)

// Data is all that was measured.
type Data struct {
	Platform string           // the Go version, system and architecture
	Limits   []timing.Profile // of the kernels in templates/machine
	Kernels  []timing.Profile
	Calls    string // what templates/calls printed, if it ran
}

// Report is Data, arranged for reading.
type Report struct {
	Data
	Mark     string
	Summary  []table
	Sections []section
}

type section struct {
	Title, Package string
	Plots          []figure
	Tables         []table
}

type table struct {
	Title, Note string
	Head        []string
	Rows        [][]string
}

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

type figure struct {
	Name, Caption string
	svg           []byte
}

// URL embeds the plot as an image, which a reader can copy or save.
func (f figure) URL() template.URL {
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(f.svg))
}

var notInFileNames = regexp.MustCompile(`[^\pL\pN]+`)

// New analyses the measurements and draws the plots.
func New(data Data) (*Report, error) {
	r := &Report{Data: data, Mark: Mark}
	if len(data.Kernels) > 0 {
		m := measureMachine(data.Limits)
		overview := table{Title: "Kernels",
			Head: []string{"Kernel", "Top speed", "Variant", "At", "Over plain Go", "Bound there by"}}
		taken := map[string]bool{}
		for _, p := range data.Kernels {
			k := kernel{p, m}
			name := strings.Trim(notInFileNames.ReplaceAllString(strings.ToLower(p.Kernel), "-"), "-")
			for taken[name] {
				name += "_"
			}
			taken[name] = true
			plots, err := k.plots(name)
			if err != nil {
				return nil, fmt.Errorf("plotting %s: %w", p.Kernel, err)
			}
			overview.add(k.overview()...)
			r.Sections = append(r.Sections, section{p.Kernel, p.Package, plots, k.tables()})
		}
		r.Summary = []table{overview, m.table()}
	}
	calls, err := callTables(data.Calls)
	if calls != nil {
		r.Sections = append(r.Sections, section{Title: "Calls", Tables: calls})
	}
	return r, err
}

// Text returns every table, for a terminal.
func (r *Report) Text() string {
	var text strings.Builder
	write := func(prefix string, tables []table) {
		for _, t := range tables {
			fmt.Fprintf(&text, "\n%s%s\n", prefix, t.Title)
			columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
			for _, row := range append([][]string{t.Head}, t.Rows...) {
				_, _ = fmt.Fprintf(columns, "  %s\n", strings.Join(row, "\t")) // a buffer cannot fail
			}
			_ = columns.Flush()
		}
	}
	for _, s := range r.Sections {
		write(s.Title+": ", s.Tables)
	}
	write("", r.Summary)
	return text.String()
}

//go:embed page.html
var pageText string

// Files returns the page, the raw data and a copy of each plot, by file name.
func (r *Report) Files() (map[string][]byte, error) {
	var page bytes.Buffer
	err := template.Must(template.New("page").Parse(pageText)).Execute(&page, r)
	files := map[string][]byte{PageName: page.Bytes(), DataName: r.benchmarks()}
	for _, s := range r.Sections {
		for _, f := range s.Plots {
			files[f.Name] = f.svg
		}
	}
	return files, err
}

func (r *Report) benchmarks() []byte {
	text := fmt.Appendf(nil, "%s\nplatform: %s\n%s", Mark, r.Platform, r.Calls)
	for _, p := range slices.Concat(r.Limits, r.Kernels) {
		text = fmt.Appendf(text, "\npkg: %s\ncpu: %s\n", p.Package, p.CPU)
		for _, point := range slices.Concat(p.Points, p.Entries.Points) {
			for _, t := range point.Timings {
				text = fmt.Appendf(text, "Benchmark%s/variant=%s/memory=%s/n=%d %d "+
					"%.2f ns/op %.0f flops/op %.0f moved-bytes/op",
					generated.Exported(p.Kernel), t.Variant, t.Placement, point.N, t.Calls, t.Nanos, point.Work.Flops,
					traffic(point))
				if d := point.Device; t.Variant == timing.GPU {
					text = fmt.Appendf(text, " %d upload-ns/op %d kernel-ns/op %d download-ns/op",
						d.Upload, d.Kernel, d.Download)
				}
				text = append(text, '\n')
			}
		}
	}
	return text
}
