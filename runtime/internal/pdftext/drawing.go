package pdftext

import (
	"math"
	"slices"
	"strings"

	"github.com/ledongthuc/pdf"
)

// Distances between one sign and the next, in font sizes, from which they mean something.
const (
	wordGap      = 0.15
	columnGap    = 1.5
	lineGap      = 0.6
	paragraphGap = 1.9
)

// A matrix is the transformation [a b c d e f] of ISO 32000-1, 8.3.4.
type matrix [6]float64

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

func (m matrix) times(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

func matrixOf(at func(int) pdf.Value) (m matrix) {
	for i := range m {
		m[i] = at(i).Float64()
	}
	return m
}

// A state is what the operators q and Q save and restore.
type state struct {
	toPage                   matrix
	font                     *font
	size, leading, stretch   float64
	charSpacing, wordSpacing float64
}

// A drawing follows the operators of one page, and writes down its text.
type drawing struct {
	state
	saved           []state
	text, lineStart matrix
	fonts           fonts
	depth           int

	out        strings.Builder
	endX, endY float64 // of the last sign
	lastSize   float64
	hasSpace   bool // one was drawn since the last sign
	hasPicture bool
}

func newDrawing(known fonts) *drawing {
	return &drawing{state: state{toPage: shift(0, 0), stretch: 1}, fonts: known}
}

// draw follows a stream of operators, or a list of such streams.
func (d *drawing) draw(contents, resources pdf.Value) {
	named := map[string]*font{}
	step := func(stack *pdf.Stack, operator string) {
		operands := popAll(stack)
		at := func(i int) pdf.Value {
			if i < len(operands) {
				return operands[i]
			}
			return pdf.Value{}
		}
		switch name := at(0).Name(); operator {
		case "Tf":
			if named[name] == nil {
				named[name] = d.fonts.get(resources.Key("Font").Key(name))
			}
			d.font, d.size = named[name], at(1).Float64()
		case "Do":
			d.drawObject(resources.Key("XObject").Key(name), resources)
		default:
			d.apply(operator, at)
		}
	}
	if contents.Kind() == pdf.Stream {
		pdf.Interpret(contents, step)
	}
	for i := range contents.Len() { // the library would join the last word of one to the first of the next
		pdf.Interpret(contents.Index(i), step)
	}
}

func popAll(stack *pdf.Stack) []pdf.Value {
	values := make([]pdf.Value, stack.Len())
	for i := range slices.Backward(values) {
		values[i] = stack.Pop()
	}
	return values
}

func (d *drawing) drawObject(object, resources pdf.Value) {
	if object.Key("Subtype").Name() != "Form" || d.depth == maxDepth {
		d.hasPicture = true
		return
	}
	if own := object.Key("Resources"); !own.IsNull() {
		resources = own
	}
	before := d.state
	if placed := object.Key("Matrix"); placed.Len() == len(matrix{}) {
		d.toPage = matrixOf(placed.Index).times(d.toPage)
	}
	d.depth++
	d.draw(object, resources)
	d.depth--
	d.state = before
}

// apply follows an operator of ISO 32000-1, 8.4.4, 9.3 or 9.4.
func (d *drawing) apply(operator string, at func(int) pdf.Value) {
	first, second := at(0).Float64(), at(1).Float64()
	switch operator {
	case "q":
		d.saved = append(d.saved, d.state)
	case "Q":
		if last := len(d.saved) - 1; last >= 0 {
			d.state, d.saved = d.saved[last], d.saved[:last]
		}
	case "cm":
		d.toPage = matrixOf(at).times(d.toPage)
	case "Tc":
		d.charSpacing = first
	case "Tw":
		d.wordSpacing = first
	case "Tz":
		d.stretch = first / 100
	case "TL":
		d.leading = first
	case "BT":
		d.startLine(shift(0, 0))
	case "Tm":
		d.startLine(matrixOf(at))
	case "TD":
		d.leading = -second
		fallthrough
	case "Td":
		d.startLine(shift(first, second).times(d.lineStart))
	case "T*":
		d.nextLine()
	case "Tj":
		d.show(at(0))
	case "'":
		d.nextLine()
		d.show(at(0))
	case `"`:
		d.wordSpacing, d.charSpacing = first, second
		d.nextLine()
		d.show(at(2))
	case "TJ":
		for i := range at(0).Len() {
			part := at(0).Index(i)
			d.advance(-part.Float64() / 1000 * d.size)
			d.show(part)
		}
	case "BI":
		d.hasPicture = true
	}
}

func (d *drawing) startLine(at matrix) { d.text, d.lineStart = at, at }

func (d *drawing) nextLine() { d.startLine(shift(0, -d.leading).times(d.lineStart)) }

func (d *drawing) advance(by float64) { d.text = shift(by*d.stretch, 0).times(d.text) }

func (d *drawing) show(codes pdf.Value) {
	if d.font == nil {
		return
	}
	for s := range d.font.signs(codes.RawString()) {
		isBlank := strings.TrimSpace(s.text) == ""
		if isBlank {
			d.hasSpace = true
		} else {
			d.write(s.text)
		}
		d.advance(s.width*d.size + d.charSpacing)
		if s.isSpaceByte {
			d.advance(d.wordSpacing)
		}
		if end := d.text.times(d.toPage); !isBlank {
			d.endX, d.endY = end[4], end[5]
		}
	}
}

// write adds a sign at the present place, after what its distance from the last stands for.
func (d *drawing) write(sign string) {
	if d.out.Len() > maxText {
		panic("too much text")
	}
	place := d.text.times(d.toPage)
	size := math.Abs(d.size) * d.font.height * math.Hypot(place[2], place[3])
	unit := math.Hypot(place[0], place[1]) * max(size, d.lastSize)
	x, y := place[4]-d.endX, place[5]-d.endY
	along := (x*place[0] + y*place[1]) / unit
	across := math.Abs(y*place[0]-x*place[1]) / unit
	switch {
	case across > paragraphGap:
		d.out.WriteString("\n\n")
	case across > lineGap:
		d.out.WriteString("\n")
	case along > columnGap:
		d.out.WriteString("\t")
	case along > wordGap, along < -columnGap, d.hasSpace:
		d.out.WriteString(" ")
	}
	d.out.WriteString(sign)
	d.lastSize, d.hasSpace = size, false
}
