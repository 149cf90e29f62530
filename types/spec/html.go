package spec

// HTML says how to take records from a page.
type HTML struct {
	Items  string      `yaml:"items" doc:"selects each record; if unset, the page is one record"`
	Empty  string      `yaml:"empty" doc:"selects what marks an empty list"`
	Total  string      `yaml:"total" doc:"selects the text that counts the records, such as Found 61"`
	Limit  int         `yaml:"limit" doc:"records per result: 100 if unset, 1000 at most"`
	Fields []HTMLField `yaml:"fields"`
	Page   []HTMLField `yaml:"page" doc:"fields of the whole page"`
	Lists  []HTMLList  `yaml:"lists" doc:"further lists of the page, such as its comments"`

	Scripted bool `yaml:"scripted" doc:"scripts fill in the page's controls or values, so a GET is loaded in the hidden browser"`
}

// An HTMLList is a list that a page may have beside its fields.
type HTMLList struct {
	Name   string      `yaml:"name,required"`
	Items  string      `yaml:"items,required" doc:"selects each entry"`
	Fields []HTMLField `yaml:"fields"`
}

// OtherLabels is the Label of a field that takes the values whose labels no other field names.
const OtherLabels = "*"

// An HTMLField is the text or an attribute of an element. Sibling, Column,
// Selector and Label lead to that element, in this order.
type HTMLField struct {
	Name        string `yaml:",key"`
	Column      int    `yaml:"column" doc:"looks in the row's nth column, counting cells that span rows or columns"`
	Heading     string `yaml:"heading" doc:"is above that column, and finds it if it has moved"`
	Selector    string `yaml:"selector" doc:"the record itself if unset"`
	Label       string `yaml:"label" doc:"takes what follows the match that says this; * takes, by label, what follows those that no other field names"`
	Control     string `yaml:"control" doc:"takes the present value of this field of the form that selector matches"`
	Attribute   string `yaml:"attribute"`
	Sibling     int    `yaml:"sibling" doc:"reads from the nth element after the record"`
	AbsoluteURL bool   `yaml:"absolute_url"`
	Part        string `yaml:"part" doc:"takes of a link only what stands for the placeholder, as in /notes/{id}"`
	Slashes     bool   `yaml:"slashes" doc:"the part may span segments"`
	Markdown    bool   `yaml:"markdown" doc:"keeps headings, lists, links and code; of the whole page, takes its main content"`
	List        bool   `yaml:"list" doc:"takes every match"`
	Required    bool   `yaml:"required"`
}
