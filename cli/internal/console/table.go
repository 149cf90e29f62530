package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/rodaine/table"

	"github.com/itda-go/itda/types/text"
)

const (
	gutter          = 2
	narrowestFitted = 12
)

// Table writes rows in aligned columns under header, which may be nil. In a
// terminal, the widest columns are cut until it fits, but never those in keep.
func (s *Stream) Table(header []string, rows [][]any, keep ...int) {
	cells := make([][]Styled, 0, len(rows)+1)
	if header != nil {
		cells = append(cells, nil)
		for _, title := range header {
			cells[0] = append(cells[0], Faint.Of(title))
		}
	}
	for _, row := range rows {
		line := make([]Styled, len(row))
		for i, cell := range row {
			var ok bool
			if line[i], ok = cell.(Styled); !ok {
				line[i].Text = fmt.Sprint(cell)
			}
			line[i].Text = text.Printable(line[i].Text)
		}
		cells = append(cells, line)
	}
	if len(cells) == 0 {
		return
	}
	widths := fitWidths(cells, s.width(), keep)
	var out strings.Builder
	t := table.New(slices.Repeat([]any{""}, len(widths))...).WithWriter(&out).WithPadding(gutter).WithWidthFunc(visibleWidth).WithPrintHeaders(false)
	for _, line := range cells {
		row := make([]any, len(line))
		for i, cell := range line {
			row[i] = s.render(cell.Style.Of(fit(cell.Text, widths[i])))
		}
		t.AddRow(row...)
	}
	t.Print()
	for line := range strings.Lines(out.String()) {
		s.write(strings.TrimRight(line, " \n") + "\n")
	}
}

func fitWidths(cells [][]Styled, limit int, keep []int) []int {
	widths := make([]int, len(cells[0]))
	total := gutter * (len(widths) - 1)
	for i := range widths {
		for _, line := range cells {
			widths[i] = max(widths[i], uniseg.StringWidth(line[i].Text))
		}
		total += widths[i]
	}
	for ; limit > 0 && total > limit; total-- {
		widest := -1
		for i, width := range widths {
			if width > narrowestFitted && !slices.Contains(keep, i) && (widest < 0 || width > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

// fit cuts s to width columns.
func fit(s string, width int) string {
	if uniseg.StringWidth(s) <= width {
		return s
	}
	var kept strings.Builder
	for graphemes := uniseg.NewGraphemes(s); graphemes.Next() && graphemes.Width() < width; width -= graphemes.Width() {
		kept.WriteString(graphemes.Str())
	}
	return kept.String() + "…"
}

// visibleWidth leaves out the colour that render has put around a cell.
func visibleWidth(cell string) int {
	if styled, ok := strings.CutSuffix(cell, "\x1b[0m"); ok {
		_, cell, _ = strings.Cut(styled, "m")
	}
	return uniseg.StringWidth(cell)
}
