package main

import "slices"

// heldOutJobs were written after the tuning was over, without reading the small-model mode or running a model.
func heldOutJobs() []job {
	jobs := slices.Concat(heldOutForms(), heldOutRoutines())
	for i := range jobs {
		jobs[i].heldOut = true
	}
	return jobs
}

func heldOutForms() []job {
	return jobsOf(
		task{
			name: "remmina-connection", program: remmina("--new"), oneForm: true,
			words:    "Save a connection called Warehouse PC for wh01.example.com, where we log in as stock. Don't connect yet.",
			want:     []string{"add connection: name=Warehouse PC; protocol=RDP; server=wh01.example.com; username=stock"},
			solution: []string{enter("Name", "Warehouse PC"), enter("Server", "wh01.example.com"), enter("Username", "stock"), click("Save")},
		},
		task{
			name: "remmina-domain-zh", program: remmina("--new"), chinese: true, oneForm: true,
			words: "存一个叫“财务主机”的连接：服务器 fin.example.com，用户名 kuaiji，域是 OFFICE，先不用连。",
			want:  []string{"add connection: domain=OFFICE; name=财务主机; protocol=RDP; server=fin.example.com; username=kuaiji"},
			solution: []string{
				enter("名称", "财务主机"), enter("服务器", "fin.example.com"), enter("用户名", "kuaiji"), enter("域", "OFFICE"), click("保存"),
			},
		},
		task{
			name: "remmina-clipboard", program: remmina(),
			words: "Add a connection named Reception to desk3.example.com, with clipboard sync turned off, and save it without connecting.",
			want:  []string{"add connection: disableclipboard=1; name=Reception; protocol=RDP; server=desk3.example.com"},
			solution: []string{
				click("New"), enter("Name", "Reception"), enter("Server", "desk3.example.com"),
				pick("Advanced"), `{"action":"scroll","target":{"text":"Audio output mode"},"direction":"down","amount":30}`,
				choose("Turn off clipboard sync", "true"), click("Save"),
			},
		},
		task{
			name: "roundup-issue", program: roundup("issue?@template=item"), oneForm: true,
			words: `Log "Franking machine is out of ink" as an urgent issue.`,
			want:  []string{"add issue: priority=urgent; status=unread; title=Franking machine is out of ink"},
			solution: []string{
				enter(`{"type":"textbox","near":"Title"}`, "Franking machine is out of ink"),
				choose(`{"type":"combobox","near":"Priority","nth":1}`, "urgent"), click("Submit New Entry"),
			},
		},
		task{
			name: "roundup-user-zh", program: roundup("user?@template=item"), chinese: true, oneForm: true,
			words: "给新同事孙丽开个账号，登录名 sunli，电话 2318，邮箱 li.sun@example.com，密码先不设。",
			want:  []string{"add user: email=li.sun@example.com; name=孙丽; phone=2318; roles=User; username=sunli"},
			solution: []string{
				// The page guesses a login name once the name is left.
				enter("名字", "孙丽"), click(named("textbox", "登录名")), enter("登录名", "sunli"),
				enter("电话", "2318"), enter("邮件地址", "li.sun@example.com"), click("提交"),
			},
		},
		task{
			name: "roundup-resolve", program: roundup(""),
			words: "The door badge reader works again, so mark its issue as resolved.",
			want:  []string{"set issue 2: status=resolved"},
			solution: []string{
				open(named("link", "Door badge reader is offline"), "Issue 2"),
				choose(`{"type":"combobox","near":"Status","nth":2}`, "resolved"), click("Submit Changes"),
			},
		},
		task{
			name: "django-add-user-zh", program: djangoAdmin("auth/user/add/"), chinese: true, oneForm: true,
			words:    "新建用户 zhoujie，初始密码设为 Chun-2027-tian。",
			want:     []string{"add user: is_active=1; is_staff=0; is_superuser=0; password=plain$Chun-2027-tian; username=zhoujie"},
			solution: []string{enter("用户名", "zhoujie"), enter(named("textbox", "密码"), "Chun-2027-tian"), enter("密码确认", "Chun-2027-tian"), click("保存")},
		},
		task{
			name: "homebank-payee", program: homebank,
			words: "Add Corner Stationers to our payees, and save the file.",
			want:  []string{"add pay: name=Corner Stationers"},
			solution: []string{
				pick("Manage > Payees"), click("Add"), enter(`{"type":"textbox","nth":2}`, "Corner Stationers"),
				`{"action":"key","keys":["enter"]}`, click("Close"), click("Save"),
			},
		},
		task{
			name: "winecfg-desktop-zh", program: winecfg,
			words: "把虚拟桌面打开，大小设成 1280×720。",
			want:  []string{"add key: Default=1280x720", "add key: Desktop=Default"},
			solution: []string{
				pick("显示"), choose(named("checkbox", "虚拟桌面"), "true"),
				enter("桌面大小", "1280"), enter(named("textbox", "X"), "720"), click("确定"),
			},
		},
	)
}

func heldOutRoutines() []job {
	return jobsOf(
		task{
			name: "routine-roundup-phone", program: roundup(""), routines: "roundup",
			words:    "pnovak has moved desks and can now be reached on 2274, so please update the tracker.",
			want:     []string{"set user pnovak: phone=2274"},
			solution: []string{"change-phone", "--set", "login=pnovak", "--set", "phone=2274"},
		},
		task{
			name: "routine-remmina-rdp-zh", program: remmina(), chinese: true, routines: "remmina-zh",
			words:    "帮我存一个 Windows 远程桌面连接，叫“门店收银机”，地址 pos2.example.com，用 shouyin 登录。",
			want:     []string{"add connection: name=门店收银机; protocol=RDP; server=pos2.example.com; username=shouyin"},
			solution: []string{"add-rdp", "--set", "名称=门店收银机", "--set", "服务器=pos2.example.com", "--set", "用户名=shouyin"},
		},
	)
}
