package formcheck

import (
	"fmt"
	"html"
	"math/rand/v2"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

// A sample is a page with a form, and what a person does with it, written once
// for itda and once for the browser.
type sample struct {
	charset string
	source  string
	values  jsontree.Object // for itda
	script  string          // for the browser

	random *rand.Rand
	names  int
}

func generate(seed uint64) *sample {
	s := &sample{random: rand.New(rand.NewPCG(seed, 0))}
	s.charset = s.pick("utf-8", "utf-8", "windows-1252", "euc-kr", "shift_jis")
	controls := make([]string, 2+s.random.IntN(8))
	for i := range controls {
		controls[i] = s.control()
	}
	pressed := s.button(" id=pressed")
	controls[s.random.IntN(len(controls))] += pressed
	s.source = "<!doctype html>" + s.pick("", `<base href="/base/">`) + s.owned() + s.layout(controls) + s.owned()
	if strings.Contains(pressed, "formmethod") { // Chromium then encodes by the form's own method, against the standard
		s.source = strings.Replace(s.source, " enctype=text/plain", "", 1)
	}
	s.script += `document.getElementById("pressed").click()`
	return s
}

func (s *sample) pick(choices ...string) string { return choices[s.random.IntN(len(choices))] }

// sometimes returns markup once in four times.
func (s *sample) sometimes(markup string) string { return s.pick(markup, "", "", "") }

func (s *sample) line() string {
	return s.pick("", "plain", " two  words ", "a&b=c+d%20", `"<it's>"`, "~*-._!()", "é€", "한글", "日本語", "😀", "שלום")
}

func (s *sample) text() string {
	return s.pick(s.line(), s.line()+"\n"+s.line(), "\n"+s.line()+"\r\n\r"+s.line()+"\n")
}

func attribute(name, value string) string { return " " + name + `="` + html.EscapeString(value) + `"` }

// sharedName returns a name attribute that other controls may have too, or none.
func (s *sample) sharedName() string {
	return s.pick(" name=a", " name=a", " name=b[]", attribute("name", `c "é"`), ` name=""`, "")
}

func (s *sample) ownName() string {
	s.names++
	return fmt.Sprintf("own[%d]", s.names)
}

func (s *sample) formTag() string {
	return "<form id=f novalidate" +
		s.pick("", " method=get", " method=post", " method=POST", " method=post", " method=put") +
		s.pick("", ` action=""`, " action=/to", ` action="to?edit&x=#part"`, ` action=" ../to?é=1 "`) +
		s.pick("", "", " enctype=multipart/form-data", " enctype=text/plain", " enctype=other") +
		s.sometimes(s.pick(" accept-charset=utf-8", ` accept-charset="none euc-kr"`)) + ">"
}

// layout puts the form around its controls, as new and old pages do.
func (s *sample) layout(controls []string) string {
	const stray = "<input name=stray>"
	all := strings.Join(controls, "\n")
	rows := "<tr><td>" + strings.Join(controls, "</td></tr><tr><td>") + "</td></tr>"
	form := s.formTag()
	return s.pick(
		form+all+"</form>"+stray,
		form+"<table>"+rows+"</table></form><form>"+stray+"</form>",
		"<table>"+form+"<input type=hidden name=between value=1>"+rows+"</form><tr><td>"+stray+"</table>",
		"<div>"+form+"</div>"+all+"</form>"+stray,
		form+"<form action=/inner>"+all+"</form>"+stray+"</form>",
	)
}

// owned returns a control that stands outside the form, and may name it as its owner.
func (s *sample) owned() string {
	return s.sometimes("<input" + s.sharedName() + attribute("value", s.line()) + s.pick(" form=f", " form=missing") + ">")
}

func (s *sample) button(id string) string {
	attributes := id + s.pick(" name=do", " name=do", "") + s.pick(attribute("value", s.line()), " value=go", "") +
		s.sometimes(" formaction=/other?k") + s.sometimes(s.pick(" formmethod=post", " formmethod=get")) +
		s.sometimes(" formenctype=multipart/form-data")
	return s.pick(
		"<button"+attributes+">Go</button>",
		"<input type=submit"+attributes+">",
		"<input type=image"+id+s.pick(" name=map", "")+">",
	)
}

func (s *sample) control() string {
	if s.random.IntN(3) == 0 {
		return s.edited()
	}
	control := s.untouched()
	return s.pick(control, control, control, "<label>Text "+control+"</label>", "<div hidden>"+control+"</div>",
		"<fieldset disabled><legend>"+control+"</legend>"+s.untouched()+"</fieldset>",
		"<template>"+control+"</template>")
}

func (s *sample) untouched() string {
	common := s.sharedName() + s.pick("", "", "", "", " disabled", " readonly", " form=missing")
	value := attribute("value", s.text())
	direction := s.sometimes(" dirname=way" + s.pick("", " dir=rtl", " dir=auto"))
	box := func(kind string) string {
		return "<input type=" + kind + common + s.pick(value, "") + s.pick(" checked", "") + ">"
	}
	return s.pick(
		"<input"+s.pick("", " type=TEXT", " type=search", " type=password", " type=url", " type=odd")+common+value+direction+">",
		"<input type=hidden"+common+value+">",
		"<input type=hidden name=_charset_>",
		"<input"+common+s.typedValue()+">",
		"<textarea"+common+direction+">"+html.EscapeString(s.text())+"</textarea>",
		box("checkbox"),
		box("radio")+box("radio"),
		"<select"+common+s.pick("", "", " multiple", " size=3")+">"+s.options()+"</select>",
		"<input type=file"+common+">",
		"<button"+s.pick(" type=button", " type=reset")+common+value+"></button>",
		s.button(""),
	)
}

func (s *sample) typedValue() string {
	kind := s.pick("number", "date", "time", "month", "color", "range", "email", "datetime-local")
	value := s.pick("", "7", "-1.5", "250", "1,5", "2024-02-29", "2023-02-29", "2024-02", "09:30", "#A0B1C2", " a@example.com ",
		"2024-02-29T09:30")
	return " type=" + kind + attribute("value", value)
}

func (s *sample) options() string {
	var options string
	for range s.random.IntN(5) {
		option := "<option" + s.pick(attribute("value", s.line()), "") + s.sometimes(" selected") + s.sometimes(" disabled") +
			">" + html.EscapeString(s.text()) + "</option>"
		options += s.pick(option, option, option, "<optgroup"+s.pick(" disabled", "")+">"+option+"</optgroup>")
	}
	return options
}

// edited returns controls that the person changes.
func (s *sample) edited() string {
	name := s.ownName()
	named := attribute("name", name)
	twin := s.pick("<input type=hidden value=0"+named+">", "")
	change := func(value jsontree.Value, each string) {
		s.values = append(s.values, jsontree.Member{Key: name, Value: value})
		s.script += fmt.Sprintf(`document.querySelectorAll('[name="%s"]:not([type=hidden])').forEach((e, i) => { %s });`, name, each)
	}
	choices := func(format, on string) (markup string) {
		for i, label := range []string{"Red", "Green", "Blue"} {
			markup += fmt.Sprintf(format, i, s.sometimes(on), label)
		}
		return markup
	}
	switch s.random.IntN(7) {
	case 0:
		line := jsontree.String(s.line())
		change(line, "e.value = "+string(jsontree.Encode(line)))
		return "<input" + named + attribute("value", s.line()) + ">"
	case 1:
		text := jsontree.String(s.text())
		change(text, "e.value = "+string(jsontree.Encode(text)))
		return "<textarea" + named + ">old</textarea>"
	case 2:
		ticked := s.random.IntN(2) == 0
		change(jsontree.Bool(ticked), fmt.Sprint("e.checked = ", ticked))
		return twin + "<input type=checkbox" + named + s.pick(" value=1", "") + s.pick(" checked", "") + ">"
	case 3:
		change(jsontree.String(s.pick("Green", "v1")), "if (i == 1) e.checked = true")
		return twin + choices("<label><input type=radio"+named+" value=v%d%s>%s</label>", " checked")
	case 4:
		change(jsontree.Strings([]string{"Blue", "v0"}), "e.checked = i != 1")
		return twin + choices("<input type=checkbox"+named+" value=v%d%s> %s", " checked")
	case 5:
		change(jsontree.String(s.pick("Blue", "v2")), "e.selectedIndex = 2")
		return "<select" + named + ">" + choices("<option value=v%d%s>%s", " selected") + "</select>"
	}
	change(jsontree.Strings([]string{"v2", "Green"}), "for (const o of e.options) o.selected = o.index > 0")
	return twin + "<select multiple" + named + ">" + choices("<option value=v%d%s>%s", " selected") + "</select>"
}
