package console

import (
	"bufio"
	"context"
	"io"
	"strings"

	"golang.org/x/term"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

const maxPiped = 1 << 20

// An Input is standard input, and the stream that questions are put on.
type Input struct {
	r       io.Reader
	lines   *bufio.Reader
	prompts *Stream
	piped   []string    // the lines that no secret has taken yet
	pending chan answer // a read that was given up on, and is still waiting
}

type answer struct {
	line string
	err  error
}

// NewInput reads from r, and asks on prompts.
func NewInput(r io.Reader, prompts *Stream) *Input {
	return &Input{r: r, lines: bufio.NewReader(r), prompts: prompts}
}

// IsTerminal reports whether a person is typing.
func (in *Input) IsTerminal() bool {
	_, terminal := descriptor(in.r)
	return terminal
}

// discard drops what was typed ahead, so that it cannot answer a question that
// nobody has seen.
func (in *Input) discard() {
	select {
	case <-in.pending:
		in.pending = nil
	default:
	}
	if fd, terminal := descriptor(in.r); terminal {
		flush(fd)
	}
	if in.pending == nil {
		in.lines.Reset(in.r)
	}
}

// start begins a read, which cannot be cancelled, unless one is waiting already.
func (in *Input) start(read func() answer) chan answer {
	if in.pending == nil {
		pending := make(chan answer, 1)
		in.pending = pending
		go func() { pending <- read() }()
	}
	return in.pending
}

func (in *Input) await(ctx context.Context, read func() answer) (string, error) {
	select {
	case a := <-in.start(read):
		if in.pending = nil; a.err != nil {
			in.prompts.Line()
			return "", types.Errorf(types.Unanswered, "the input ended before an answer").
				Fix("run the command again in a terminal")
		}
		return a.line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (in *Input) readLine() answer {
	line, err := in.lines.ReadString('\n')
	return answer{strings.TrimSpace(line), err}
}

// Ask asks for one line.
func (in *Input) Ask(ctx context.Context, prompt string) (string, error) {
	return in.ask(ctx, prompt+": ")
}

func (in *Input) ask(ctx context.Context, prompt string) (string, error) {
	in.discard()
	in.prompts.write(in.prompts.render(Bold.Of(prompt)))
	return in.await(ctx, in.readLine)
}

// Confirm asks a question; usually is the answer that Enter alone gives.
func (in *Input) Confirm(ctx context.Context, question string, usually bool) (bool, error) {
	choices := " [y/N] "
	if usually {
		choices = " [Y/n] "
	}
	line, err := in.ask(ctx, question+choices)
	return err == nil && (IsYes(line) || line == "" && usually), err
}

// Reply asks a question that Enter alone declines, and returns the line that was typed.
func (in *Input) Reply(ctx context.Context, question string) (string, error) {
	return in.ask(ctx, question+" [y/N] ")
}

// IsYes reports whether line agrees to a question.
func IsYes(line string) bool { return strings.EqualFold(line, "y") || strings.EqualFold(line, "yes") }

// Enter returns a channel that is closed when Enter is pressed. End ctx before
// asking anything else.
func (in *Input) Enter(ctx context.Context) <-chan struct{} {
	in.discard()
	pending, pressed := in.start(in.readLine), make(chan struct{})
	go func() {
		select {
		case a := <-pending:
			pending <- a // for the next question to discard, or to take if ctx had ended
			close(pressed)
		case <-ctx.Done():
		}
	}()
	return pressed
}

// Secret reads a line without showing it, or else the next line that was piped in.
func (in *Input) Secret(ctx context.Context, prompt string) (string, error) {
	fd, terminal := descriptor(in.r)
	if !terminal {
		return in.pipedLine()
	}
	// Raw mode comes first, so that nothing typed after the prompt appears is echoed.
	state, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(fd, state) }()
	in.discard()
	in.prompts.write(in.prompts.render(Bold.Of(prompt + ": ")))
	return in.await(ctx, func() answer {
		line, err := term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{in.r, in.prompts.w}, "").ReadPassword("")
		return answer{line, err}
	})
}

// pipedLine returns the next line of piped input, or "" after the last.
func (in *Input) pipedLine() (string, error) {
	if in.piped == nil {
		all, err := text.ReadAll("standard input", in.lines, maxPiped)
		if err != nil {
			return "", err
		}
		in.piped = strings.Split(strings.TrimLeft(string(text.FromFile(all)), "\r\n"), "\n")
	}
	if len(in.piped) == 0 {
		return "", nil
	}
	line := in.piped[0]
	in.piped = in.piped[1:]
	return strings.TrimSuffix(line, "\r"), nil
}
