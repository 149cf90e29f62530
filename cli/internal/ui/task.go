package ui

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
)

// A task is work that takes a while, such as a setup. It is that work's
// person.Terminal: what it is told and asked appears on its page.
type task struct {
	cancel  context.CancelFunc
	changed func()
	ended   chan struct{}

	mu    sync.Mutex
	state taskView
	asked int
}

var _ person.Terminal = (*task)(nil)

// A taskView is how a task stands at one moment.
type taskView struct {
	ID, Title, Site string
	Steps           []step
	Latest          string // progress that the result will replace
	Question        *question
	Result          *result
}

// A step is a stage of the work, with what was found in it. The first may have no title.
type step struct {
	Title string
	Lines []string
}

// A result is how a task ended.
type result struct {
	Message string
	Site    string // to go on to; "" for the list of sites
	Again   string // where to try again after a problem, with what was typed
	Report  *health.Report
	Problem *types.Error
}

// Stopped reports whether the person themselves ended the task.
func (r *result) Stopped() bool { return r.Problem != nil && r.Problem.Code == types.Declined }

// The kinds of question.
const (
	yesOrNo  = "confirm"
	aLine    = "line"
	aSecret  = "secret"
	aChoice  = "choice"
	whenDone = "enter"
)

// A question waits for the person. Its answer is never kept.
type question struct {
	Number  int
	Kind    string
	Text    string
	Choices []choice
	Help    []helpWord

	answer chan string
}

type choice struct{ Label, Detail string }

func (t *task) edit(change func(*taskView)) {
	t.mu.Lock()
	change(&t.state)
	t.mu.Unlock()
	t.changed()
}

func (t *task) view() taskView {
	t.mu.Lock()
	defer t.mu.Unlock()
	view := t.state
	view.Steps = slices.Clone(view.Steps) // lines are only ever appended
	return view
}

// Step implements person.Person.
func (t *task) Step(_, _ int, doing string) {
	t.edit(func(v *taskView) { v.Steps = append(v.Steps, step{Title: doing}) })
}

// Tell implements person.Person.
func (t *task) Tell(line string) {
	t.edit(func(v *taskView) {
		if v.Steps == nil {
			v.Steps = []step{{}}
		}
		last := &v.Steps[len(v.Steps)-1]
		last.Lines = append(last.Lines, line)
	})
}

// Confirm implements person.Terminal. A page has no usual answer: the person presses one.
func (t *task) Confirm(ctx context.Context, text string, _ bool) (bool, error) {
	answer, err := t.await(ctx, t.put(question{Kind: yesOrNo, Text: text}))
	return answer == "yes", err
}

// Ask implements person.Terminal.
func (t *task) Ask(ctx context.Context, prompt string) (string, error) {
	answer, err := t.await(ctx, t.put(question{Kind: aLine, Text: prompt}))
	return strings.TrimSpace(answer), err
}

// Enter implements person.Terminal.
func (t *task) Enter(ctx context.Context) <-chan struct{} {
	pressed := make(chan struct{})
	q := t.put(question{Kind: whenDone, Text: "Go on in the window that opens"})
	go func() {
		if _, err := t.await(ctx, q); err == nil {
			close(pressed)
		}
	}()
	return pressed
}

// secretReader returns what asks for a secret, with help on where to get it.
func (t *task) secretReader(help string) func(context.Context, string) (string, error) {
	return func(ctx context.Context, prompt string) (string, error) {
		return t.await(ctx, t.put(question{Kind: aSecret, Text: prompt, Help: helpWords(help)}))
	}
}

// choose returns the index of the choice that the person takes.
func (t *task) choose(ctx context.Context, text string, choices []choice) (int, error) {
	for {
		answer, err := t.await(ctx, t.put(question{Kind: aChoice, Text: text, Choices: choices}))
		if err != nil {
			return 0, err
		}
		if index, err := strconv.Atoi(answer); err == nil && index >= 0 && index < len(choices) {
			return index, nil
		}
	}
}

func (t *task) put(q question) *question {
	q.answer = make(chan string, 1)
	t.edit(func(v *taskView) {
		t.asked++
		q.Number, v.Question = t.asked, &q
	})
	return &q
}

func (t *task) await(ctx context.Context, q *question) (string, error) {
	select {
	case answer := <-q.answer:
		return answer, nil
	case <-ctx.Done():
		t.withdraw(q.Number)
		return "", ctx.Err()
	}
}

// withdraw takes the question with this number off the page. It returns nil if that is not the one there.
func (t *task) withdraw(number int) (q *question) {
	t.edit(func(v *taskView) {
		if v.Question != nil && v.Question.Number == number {
			q, v.Question = v.Question, nil
		}
	})
	return q
}

// answer goes by the question's number, so that a second click cannot answer the next one.
func (t *task) answer(number int, answer string) error {
	q := t.withdraw(number)
	if q == nil {
		return types.Errorf(types.Conflict, "that question is no longer asked").Fix("answer the one that is shown now")
	}
	q.answer <- answer
	return nil
}

// checked reports the progress of a check.
func (t *task) checked(r health.Result) {
	if r.Status != health.Skipped {
		t.edit(func(v *taskView) { v.Latest = r.Action + ": " + plain(r.Status) })
	}
}
