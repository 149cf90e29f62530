// Package console is the one way out to a terminal and the one way in from it.
// All text passes through text.Printable, so nothing from a site or an agent can
// move the cursor or hide itself.
package console

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// A Style is how a piece of text looks where there is colour.
type Style string

// The styles.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Faint   Style = "2"
	Bad     Style = "31"
	Good    Style = "32"
	Caution Style = "33"
)

// Styled is text with a look. Pass it to [Stream.Line] or put it in a table.
type Styled struct {
	Style Style
	Text  string
}

// Of returns s in style.
func (style Style) Of(s string) Styled { return Styled{style, s} }

// A Stream is standard output or standard error.
type Stream struct {
	w        io.Writer
	terminal bool
	colour   bool

	mu      sync.Mutex
	passing time.Time // when the status line on show was drawn
}

// NewStream wraps w. It uses colour if that is allowed and w is a terminal.
func NewStream(w io.Writer, colour bool) *Stream {
	_, terminal := descriptor(w)
	return &Stream{w: w, terminal: terminal, colour: colour && terminal}
}

func descriptor(stream any) (fd int, terminal bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

// IsTerminal reports whether a person is looking at s.
func (s *Stream) IsTerminal() bool { return s.terminal }

// width returns how many columns s has, or 0 if there is no limit.
func (s *Stream) width() int {
	if fd, terminal := descriptor(s.w); terminal {
		if columns, _, err := term.GetSize(fd); err == nil {
			return columns
		}
	}
	return 0
}

func (s *Stream) write(out string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.passing.IsZero() {
		out, s.passing = "\r\x1b[K"+out, time.Time{}
	}
	_, _ = io.WriteString(s.w, out) // there is nowhere left to report a failure
}

func (s *Stream) render(part any) string {
	styled, ok := part.(Styled)
	if !ok {
		return text.Printable(fmt.Sprint(part))
	}
	if !s.colour || styled.Style == Plain {
		return text.Printable(styled.Text)
	}
	return "\x1b[" + string(styled.Style) + "m" + text.Printable(styled.Text) + "\x1b[0m"
}

func (s *Stream) join(parts []any) string {
	var b strings.Builder
	for _, part := range parts {
		b.WriteString(s.render(part))
	}
	return b.String()
}

// Line writes parts, one after the other, as one line.
func (s *Stream) Line(parts ...any) { s.write(s.join(parts) + "\n") }

// Linef writes one formatted line.
func (s *Stream) Linef(format string, args ...any) { s.Line(fmt.Sprintf(format, args...)) }

// Text writes several lines. Their tabs and line ends stay.
func (s *Stream) Text(lines string) {
	cells := strings.Split(strings.TrimSuffix(strings.ReplaceAll(lines, "\r\n", "\n"), "\n"), "\t")
	for i, cell := range cells {
		cells[i] = text.PrintableLines(cell)
	}
	s.write(strings.Join(cells, "\t") + "\n")
}

// JSON writes v: indented for a person, and on one line for a program.
func (s *Stream) JSON(v any) error {
	data, err := jsontree.Marshal(v)
	if err != nil {
		return err
	}
	if s.terminal {
		data = Indent(data)
	}
	s.Text(string(data))
	return nil
}

// maxIndents bounds the indentation in one output, which grows with size times depth.
const maxIndents = 16 << 20

// Indent lays valid JSON out on lines, unless that would swell it past all use.
func Indent(data []byte) []byte {
	depth, indents, quoted := 0, 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[', c == '{':
			depth++
			indents += 2 * depth
		case c == ']', c == '}':
			depth--
		case c == ',':
			indents += depth
		}
	}
	if indents > maxIndents {
		return data
	}
	var b bytes.Buffer
	_ = json.Indent(&b, data, "", "  ")
	return b.Bytes()
}

// Status shows a line until the next output replaces it, in a terminal only.
func (s *Stream) Status(line string) {
	if !s.terminal {
		return
	}
	if width := s.width(); width > 0 {
		line = fit(line, width-1)
	}
	s.write(s.render(Faint.Of(line)))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passing = time.Now()
}

// Clear removes the status line.
func (s *Stream) Clear() { s.write("") }

// Progress shows how much of a file has come; total is 0 if it is not known.
func (s *Stream) Progress(done, total int64) {
	const cells, megabyte, redraw = 24, 1e6, 100 * time.Millisecond
	s.mu.Lock()
	fresh := time.Since(s.passing) < redraw
	s.mu.Unlock()
	switch {
	case fresh || !s.terminal:
	case total < done || total == 0:
		s.Status(fmt.Sprintf("%.1f MB", float64(done)/megabyte))
	default:
		filled := int(cells * done / total)
		s.Status(fmt.Sprintf("[%-*s] %3d%%  %.1f of %.1f MB", cells, strings.Repeat("#", filled), 100*done/total, float64(done)/megabyte, float64(total)/megabyte))
	}
}
