// Keeps the page current, and adds comforts. The forms work without it.
"use strict";

const body = document.body;
const isLive = Boolean(body.dataset.version);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
document.documentElement.classList.add("scripted");

// merge gives a live region the children of its fresh copy. A child whose key is still there is left alone, so that
// the focus, half-typed text and open details survive.
function merge(region, fresh) {
  const wanted = new Set([...fresh.children].map(child => child.dataset.key));
  const kept = new Map();
  for (const child of [...region.children]) {
    if (wanted.has(child.dataset.key) && !kept.has(child.dataset.key)) {
      kept.set(child.dataset.key, child);
    } else {
      child.remove();
    }
  }
  let place = region.firstChild;
  for (const child of fresh.children) {
    const old = kept.get(child.dataset.key);
    if (old) {
      place = old.nextSibling;
    } else {
      region.insertBefore(document.importNode(child, true), place);
    }
  }
}

// attend puts the focus on a question, so that Tab reaches its first answer. It never takes it from a text.
function attend(question) {
  const typing = document.activeElement.matches("textarea, input") && document.activeElement.value;
  if (question && !typing) {
    question.tabIndex = -1;
    question.focus({preventScroll: true});
  }
  question?.scrollIntoView({block: "nearest"});
}

function show(page) {
  const asked = document.querySelector(".question");
  // A page that is not live follows the approvals, and takes only their count into its title.
  document.title = isLive ? page.title : document.title.replace(/ – (\(\d+\) )?/, " – " + page.body.dataset.alert);
  for (const region of all("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (fresh) {
      merge(region, fresh);
    }
  }
  const question = document.querySelector(".question");
  if (question !== asked) {
    attend(question);
  }
}

// watch asks for the page again. The server answers once it differs from this version.
function watch(version) {
  const request = new XMLHttpRequest();
  const path = body.dataset.watch;
  request.open("GET", path + (path.includes("?") ? "&" : "?") + "since=" + version);
  request.responseType = "document";
  request.onloadend = () => {
    const answered = request.status === 200 || request.status === 204;
    body.classList.toggle("lost", !answered && request.status !== 429);
    if (request.status === 200) {
      show(request.response);
      version = request.response.body.dataset.version;
    }
    setTimeout(() => watch(version), answered ? 50 : 1000);
  };
  request.send();
}

document.addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.querySelector("button.primary")?.click();
  }
});

// What is typed into a draft outlasts a visit to another page, until its form is sent.
const draftKey = field => location.pathname + "#" + field.id;
const valueKey = field => field.type === "checkbox" ? "checked" : "value";
for (const field of all("form[data-draft] :is(textarea, select, [type=checkbox])")) {
  const kept = sessionStorage.getItem(draftKey(field));
  if (kept !== null && !location.search.includes("again=")) {
    const value = JSON.parse(kept);
    if (field.options && ![...field.options].some(option => option.value === value)) {
      field.add(new Option(value)); // a window that has closed must not turn into any window
    }
    field[valueKey(field)] = value;
  }
  field.addEventListener("input", () => sessionStorage.setItem(draftKey(field), JSON.stringify(field[valueKey(field)])));
}

document.addEventListener("submit", event => {
  const form = event.target;
  if ("draft" in form.dataset) {
    all("[id]", form).forEach(field => sessionStorage.removeItem(draftKey(field)));
  }
  // A slow form says what it is doing, and offers a way out.
  if (event.submitter?.dataset.waiting) {
    event.submitter.textContent = event.submitter.dataset.waiting;
    all(".cancel", form).forEach(link => link.hidden = false);
  }
});

// A file is chosen or dropped. One that is too large is refused before it is sent.
for (const drop of all(".drop")) {
  const input = drop.querySelector("input");
  const chosen = () => {
    const file = input.files[0];
    drop.classList.remove("over");
    input.setCustomValidity(file?.size > input.dataset.limit ? input.dataset.tooLarge : "");
    if (file && input.reportValidity()) {
      drop.querySelector("strong").textContent = file.name;
    }
  };
  input.addEventListener("change", chosen);
  document.addEventListener("dragover", event => {
    event.preventDefault();
    drop.classList.add("over");
  });
  document.addEventListener("dragleave", () => drop.classList.remove("over"));
  document.addEventListener("drop", event => {
    if (event.dataTransfer.files.length) {
      event.preventDefault();
      drop.closest("details")?.setAttribute("open", "");
      input.files = event.dataTransfer.files;
      chosen();
    }
  });
}

// A click on the picture of a window picks the control there, or else the point.
for (const picture of all(".picker svg")) {
  const list = document.getElementById("pick");
  const point = picture.querySelector("circle");
  const mark = () => {
    all(".choice", picture).forEach(box => box.classList.toggle("chosen", box.dataset.pick === list.value));
    point.classList.toggle("point", list.value.includes(","));
  };
  list.addEventListener("change", mark);
  picture.addEventListener("click", event => {
    let pick = event.target.dataset.pick;
    if (!pick) {
      const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
      pick = Math.round(at.x) + "," + Math.round(at.y);
      point.setAttribute("cx", at.x);
      point.setAttribute("cy", at.y);
      list.querySelector(".place")?.remove();
      list.add(Object.assign(new Option(list.dataset.place, pick), {className: "place"}));
    }
    list.value = pick;
    mark();
  });
}

attend(document.querySelector(".question"));
if (body.dataset.watch) {
  watch(body.dataset.version);
}
