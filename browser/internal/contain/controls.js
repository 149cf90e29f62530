// Finds and works the controls of a page, for package screen. It runs beside the
// page's scripts, which can neither see it nor replace what it calls.
globalThis.itda ??= (() => {
	const maxControls = 3000, maxOptions = 100, maxLabel = 200, maxValue = 10000;
	const ids = new WeakMap(), elements = new Map();
	let lastID = 0, filled;

	const idOf = e => {
		if (e && !ids.has(e)) {
			ids.set(e, ++lastID);
			elements.set(lastID, new WeakRef(e));
		}
		return e ? ids.get(e) : 0;
	};
	const line = text => String(text ?? "").trim().replace(/\s+/g, " ").slice(0, maxLabel).toWellFormed();
	const parentOf = e => e.assignedSlot ?? e.parentElement ?? e.getRootNode().host;
	const closest = (e, test) => !e || e == document.body ? null : test(e) ? e : closest(parentOf(e), test);
	const within = (e, selector) => closest(e, outer => outer.matches(selector));

	function* everything(root) {
		for (const e of root.querySelectorAll("*")) {
			yield e;
			if (e.shadowRoot) yield* everything(e.shadowRoot);
		}
	}

	const area = e => {
		const box = e.getBoundingClientRect();
		return Math.min(box.width, innerWidth) * Math.min(box.height, innerHeight);
	};
	const isShown = e => e.checkVisibility({visibilityProperty: true}) && area(e) > 0;
	const hasPointer = e => e && getComputedStyle(e).cursor == "pointer";
	const ownText = e => [...e.childNodes].filter(n => n.nodeType == Node.TEXT_NODE).map(n => n.data).join("").trim();

	// A wrapper of the whole page often has "sidebar" among its classes.
	const menus = "nav, aside, header:not(main *), [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=tree]";
	// A label that unfolds a menu of its own often has "menu" among its classes too.
	const hasEntries = e => e.querySelectorAll("a, button, li").length > 1 || e.innerText?.trim().includes("\n");
	const isNamedMenu = e => e.matches(menus) || /nav|menu|sidebar|tabs/i.test(e.id + " " + e.getAttribute("class")) && hasEntries(e);
	const isSideColumn = e => {
		const box = e.getBoundingClientRect();
		return box.left < 10 && box.width < innerWidth / 3 && box.height > innerHeight / 2;
	};
	const isMenu = e => isNamedMenu(e) && area(e) < innerWidth * innerHeight / 2 || isSideColumn(e);

	function kindOf(e) {
		if (e.matches("input[aria-hidden=true]")) return ""; // it only backs a list that scripts draw
		if (e.matches("input[type=password]")) return "password";
		if (e.matches("select, input:is([type=checkbox], [type=radio], [type=file], [type=range], [type=color], [readonly]), " +
			"[role=checkbox], [role=switch], [role=radio], [role=option], label:has(input)")) return "choice";
		if (e.matches("button, summary, input:is([type=submit], [type=button], [type=image], [type=reset])")) return "button";
		if (e.matches("input, textarea") || e.isContentEditable && !parentOf(e)?.isContentEditable) return "field";
		if (e.matches("a[href]")) return "link";
		if (e.matches("[role=button], [role=tab], [role=menuitem], [role=treeitem], [role=link], [onclick]")) return "button";
		if (e.matches("label") || e.isContentEditable) return "";
		if (hasPointer(e) && !hasPointer(parentOf(e))) return "button";
		return ownText(e) && !within(e, "label") ? "text" : "";
	}

	const inputs = "input:not([type=hidden], [aria-hidden=true]), textarea:not([aria-hidden=true]), select, [contenteditable=true]";
	const pickers = "[role=combobox], button[aria-haspopup=listbox]";
	const ticks = "[role=checkbox], [role=switch], [role=radio], [role=radiogroup]";
	const isInput = e => e.matches([inputs, pickers, ticks].join());

	// Widgets keep a field's label and marks on the elements that hold only that field.
	function wrappersOf(e) {
		const maxWrappers = 8, own = e.matches(inputs) ? 1 : e.querySelectorAll(inputs).length;
		const wrappers = [];
		for (let outer = isInput(e) && e.parentElement; outer && wrappers.length < maxWrappers; outer = outer.parentElement) {
			if (outer.querySelectorAll(inputs).length > own || area(outer) > innerWidth * innerHeight / 4) break;
			wrappers.push(outer);
		}
		return wrappers;
	}

	const labelAround = e => wrappersOf(e).map(outer => outer.querySelector("label, [class*=label]")?.innerText?.trim()).find(Boolean);

	function isRequired(e) {
		const marks = "[required], [aria-required=true], .required, [class*=-required]:not(.ng-valid-required, [class*=not-required])";
		const outer = wrappersOf(e).at(-1);
		return e.matches(marks) || !!outer && (outer.matches(marks) || !!outer.querySelector(marks) || /\*$/.test(labelAround(e)));
	}

	function labelOf(e, kind) {
		if (kind == "text") return ownText(e);
		const namers = (e.getAttribute("aria-labelledby") ?? "").split(" ").map(id => e.getRootNode().getElementById(id));
		const namer = namers.find(other => other && !e.contains(other)) ?? namers[0]; // a picker names its value too
		const named = e.getAttribute("aria-label") || namer?.innerText;
		if (e.matches("[role=menuitem], [role=treeitem]") && e.querySelector("ul, [role=menu], [role=group]")) {
			return ownText(e) || e.firstElementChild.innerText; // without the entries that it has unfolded
		}
		if (kind == "button" && e.matches("input")) return e.value || named || e.alt || e.title;
		if (kind == "button" && isInput(e)) return (namers.length > 1 && named) || e.labels?.[0]?.innerText || labelAround(e) || named;
		if (kind == "link" || kind == "button" || e.matches("[role=option]")) return e.innerText?.trim() || named || e.title || e.value || e.querySelector("[alt]")?.alt;
		return e.labels?.[0]?.innerText || named || e.placeholder || e.matches("[role=radio]") && e.innerText?.trim() || labelAround(e);
	}

	function hintsOf(e) {
		const icon = e.querySelector("i, svg, img, [class*=icon]");
		const names = ["placeholder", "title", "aria-label", "rel", "data-testid", "data-icon", "class"];
		const parts = [e, icon, icon?.querySelector("i, svg, [role=img]")];
		const own = parts.flatMap(part => names.map(name => part?.getAttribute(name)));
		const sprite = icon?.querySelector("use")?.href.baseVal.split("#")[1];
		const unfolds = e.matches("[aria-haspopup=menu], [aria-haspopup=true]") ? "has-menu" : "";
		return [unfolds, ...own, sprite, ...wrappersOf(e).map(outer => outer.getAttribute("class"))].map(line).filter(Boolean).join(" ");
	}

	const groupOf = e => e.matches("[role=radio]") && e.closest("[role=radiogroup]");

	const describe = (e, kind) => ({
		ID: idOf(e),
		Kind: kind,
		Type: e.matches(pickers) ? "combobox" : line(e.getAttribute("role") || e.type || e.localName),
		Name: line(e.getAttribute("name") || e.id),
		Label: line(labelOf(e, kind)),
		Hints: kind == "text" ? "" : hintsOf(e),
		Value: kind == "field" || e.matches("select") ? String(e.value ?? e.innerText).slice(0, maxValue).toWellFormed() : "",
		HasName: e.hasAttribute("name"),
		Sends: e.matches("input[type=checkbox]") ? line(e.value) : "",
		Group: groupOf(e) ? line(labelOf(groupOf(e), "choice")) : "",
		Complaint: e.matches(":user-invalid") ? line(e.validationMessage) : "",
		Href: kind == "link" ? String(e.href).slice(0, maxValue) : "",
		Options: e.matches("select") ? [...e.options].slice(0, maxOptions).map(o => ({Value: line(o.value), Label: line(o.text)})) : null,
		Required: isRequired(e),
		Disabled: !!within(e, ":disabled, [aria-disabled=true], .disabled"),
		InFilled: !!filled && (filled.contains(e) || e.form == filled),
		IsOneOfSeveral: !!e.closest("[aria-multiselectable=true]"),
		InMenu: !!closest(e, isMenu),
		Row: idOf(within(e, "tr, [role=row], li, [role=listitem], article")),
		Form: idOf(within(e, "form, dialog, [role=dialog], .modal") ?? e.form), // old pages open a form amid a table's rows
	});

	// A script may go by what its widget shows, and not by the hidden control that it copies that to.
	const widgetFor = (hidden, value) => hidden.parentElement != hidden.form &&
		[...hidden.parentElement.querySelectorAll("[data-value], [type=checkbox], [role=checkbox], [role=switch]")]
			.find(e => (e.dataset.value ?? value) == value);

	return {
		look(firstID, maxMarkup, readsStorage) {
			lastID = Math.max(lastID, firstID);
			const controls = [];
			for (const e of everything(document.body ?? document)) {
				const kind = controls.length < maxControls && isShown(e) && kindOf(e);
				if (kind) controls.push(describe(e, kind));
			}
			return JSON.stringify({
				Address: location.href,
				Markup: "<!doctype html>" + document.documentElement.outerHTML.slice(0, maxMarkup).toWellFormed(),
				Controls: controls,
				Storage: readsStorage ? {Local: {...localStorage}, Session: {...sessionStorage}} : {},
				LastID: lastID,
			});
		},

		// Events go to the element itself. A click at its place might meet whatever covers it.
		press(id) {
			let e = elements.get(id)?.deref();
			if (e?.matches("[role=menuitem], [role=treeitem]") && !ownText(e)) { // its title may be what listens
				e = [...e.querySelectorAll("*")].find(inner => ownText(inner) && isShown(inner)) ?? e;
			}
			const how = {bubbles: true, cancelable: true, composed: true, view: window, detail: 1};
			for (const name of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
				e?.dispatchEvent(new PointerEvent(name, {...how, pointerType: "mouse", isPrimary: true}));
			}
		},

		// It reports whether the field has the focus, which a dialog may hold on to.
		type(id, text) {
			const e = elements.get(id)?.deref();
			if (!e) return false;
			e.focus();
			const hasFocus = e.getRootNode().activeElement == e;
			if (hasFocus && !e.matches("select, [type^=date], [type=time]")) {
				document.execCommand("selectAll");
				document.execCommand(text ? "insertText" : "delete", false, text);
			} else {
				e.value = text;
				e.dispatchEvent(new InputEvent("input", {bubbles: true, composed: true}));
			}
			e.dispatchEvent(new KeyboardEvent("keyup", {bubbles: true, composed: true}));
			e.dispatchEvent(new Event("change", {bubbles: true}));
			return hasFocus;
		},

		fill({Names, Place, Fields}) {
			const wanted = new Set(Names);
			const shared = form => new Set([...form.elements].map(e => e.name).filter(name => wanted.has(name))).size;
			const most = Math.max(Math.min(1, wanted.size), ...[...document.forms].map(shared));
			const form = filled = [...document.forms].filter(form => shared(form) == most)[Place];
			for (const {Name, Values} of Fields ?? []) {
				const values = Values ?? [], texts = [...values];
				const named = [...form?.elements ?? []].filter(e => e.name == Name && !e.disabled);
				if (!named.length) filled = null;
				for (const e of named.filter(e => e.type != "hidden" || named.length == 1)) {
					if (e.matches("select")) {
						for (const option of e.options) option.selected = values.includes(option.value);
						for (const name of ["input", "change"]) e.dispatchEvent(new Event(name, {bubbles: true}));
					} else if (e.type == "checkbox" || e.type == "radio") {
						if (e.checked != values.includes(e.value) && (e.type == "checkbox" || !e.checked)) e.click();
					} else if (e.type == "hidden" && widgetFor(e, texts[0])) {
						if (e.value != texts[0]) this.press(idOf(widgetFor(e, texts[0])));
					} else {
						this.type(idOf(e), texts.shift() ?? "");
					}
				}
			}
			this.blur();
		},

		blur() {
			document.activeElement?.blur();
		},

		scrollDown() {
			let moved = false;
			for (const e of [document.scrollingElement, ...everything(document.body ?? document)]) {
				const isMain = e && e.scrollHeight > e.clientHeight && area(e) > innerWidth * innerHeight / 4;
				if (isMain) {
					e.scrollTo({top: e.scrollHeight, behavior: "instant"});
					moved ||= e.scrollTop > 0;
				}
			}
			return moved;
		},

		// A timer is late while the page's own scripts run.
		isIdle() {
			const start = performance.now();
			return new Promise(done => setTimeout(() => done(performance.now() - start < 150), 50));
		},
	};
})()
