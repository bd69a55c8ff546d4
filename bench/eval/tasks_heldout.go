package main

import "slices"

// heldOutJobs were written after the tuning was over, without reading the small-model mode or running a model.
func heldOutJobs() []job {
	jobs := slices.Concat(heldOutOpenForms(), heldOutLongerForms(), heldOutRoutines())
	for i := range jobs {
		jobs[i].heldOut = true
	}
	return jobs
}

func heldOutOpenForms() []job {
	return jobsOf(
		task{
			name: "trac-ticket", program: trac("newticket"), oneForm: true,
			words: `Raise a ticket "Lift is stuck on the second floor" and make it critical.`,
			want:  []string{"add ticket: component=component1; owner=somebody; priority=critical; status=new; summary=Lift is stuck on the second floor; type=defect"},
			solution: []string{
				enter(named("textbox", "Summary"), "Lift is stuck on the second floor"),
				choose(named("combobox", "Priority"), "critical"), click("Create ticket"),
			},
		},
		task{
			name: "trac-milestone", program: trac("milestone?action=new"), oneForm: true,
			words: `Set up a milestone called Office move, described as "Everyone is in the new building". It has no date yet.`,
			want:  []string{"add milestone: description=Everyone is in the new building; name=Office move"},
			solution: []string{
				enter(named("textbox", "Name"), "Office move"),
				enter(named("textbox", "Description: You may use WikiFormatting here."), "Everyone is in the new building"),
				click("Add milestone"),
			},
		},
		task{
			name: "trac-component-zh", program: trac("admin/ticket/components"), chinese: true, oneForm: true,
			words:    "加一个组件“门禁系统”，由 hejun 负责。",
			want:     []string{"add component: name=门禁系统; owner=hejun"},
			solution: []string{enter(named("textbox", "名称"), "门禁系统"), enter(named("textbox", "属主"), "hejun"), click(named("button", "增加"))},
		},
		task{
			name: "trac-profile-zh", program: trac("prefs"), chinese: true, oneForm: true,
			words: "把我的个人信息填一下：我叫吴晓燕，邮箱 xiaoyan.wu@example.com。",
			want:  []string{"add preference: name=email; value=xiaoyan.wu@example.com", "add preference: name=name; value=吴晓燕"},
			solution: []string{
				enter(named("textbox", "完整名称"), "吴晓燕"), enter(named("textbox", "电子邮件地址"), "xiaoyan.wu@example.com"), click("保存变更"),
			},
		},
		task{
			name: "transmission-queue-zh", program: transmission, chinese: true, prepare: []string{pick("编辑 > 首选项"), pick("下载")}, oneForm: true,
			words:    "同时下载的任务最多 3 个，另外添加种子后不要自动开始。",
			want:     []string{"set settings all: download-queue-size=3; start-added-torrents=false"},
			solution: []string{enter("最大活跃下载数", "3"), choose("添加种子后开始", "false"), click(named("button", "关闭"))},
		},
		task{
			name: "roundup-keyword", program: roundup("keyword?@template=item"), oneForm: true,
			words:    "We need a new keyword, facilities, for tagging issues.",
			want:     []string{"add keyword: name=facilities"},
			solution: []string{enter(`{"type":"textbox","near":"Keyword"}`, "facilities"), click("Submit New Entry")},
		},
		task{
			name: "keepassxc-database", program: keepassxc, prepare: []string{pick("Database > Database Settings")}, oneForm: true,
			words:    "Name this database Front office, and have new entries start with the username reception.",
			want:     []string{"set database settings: DefaultUserName=reception; Name=Front office"},
			solution: []string{enter("Database name field", "Front office"), enter("Default username field", "reception"), click("OK")},
		},
	)
}

func heldOutLongerForms() []job {
	return jobsOf(
		task{
			name: "trac-comment", program: trac("report/1"),
			words: `On the ticket about the projector, leave the comment "A new cable is on order".`,
			want:  []string{"add comment: text=A new cable is on order; ticket=1"},
			solution: []string{
				open(named("link", "Meeting room projector flickers"), "#1"),
				enter(named("textbox", "You may use WikiFormatting here."), "A new cable is on order"), click("Submit changes"),
			},
		},
		task{
			name: "trac-ticket-type-zh", program: trac("admin"), chinese: true,
			words: "任务单类型里再加一种，叫“采购申请”。",
			want:  []string{"add choice: name=采购申请; position=4; type=ticket_type"},
			solution: []string{
				open(named("link", "任务单类型"), "任务单类型"), enter(named("textbox", "名称"), "采购申请"), click(named("button", "增加")),
			},
		},
		task{
			name: "transmission-port", program: transmission,
			words: "Have Transmission listen on port 52000, and stop it using the router's port forwarding.",
			want:  []string{"set settings all: peer-port=52000; port-forwarding-enabled=false"},
			solution: []string{
				pick("Edit > Preferences"), pick("Network"), enter("Port used for incoming connections", "52000"),
				choose("Use UPnP or NAT-PMP port forwarding from my router", "false"), click(named("button", "Close")),
			},
		},
		task{
			name: "django-delete-redirect", program: djangoAdmin("redirects/redirect/"),
			words: "The sale is over, so delete the redirect from /sale/.",
			want:  []string{"delete redirect 1"},
			solution: []string{
				open(named("link", "/sale/"), "Change redirect"), open(named("link", "Delete"), "Delete"), click("Yes, I’m sure"),
			},
		},
		task{
			name: "homebank-category-zh", program: homebank, chinese: true,
			words: "新增一个支出类别“差旅费”，然后保存文件。",
			want:  []string{"add cat: name=差旅费"},
			solution: []string{
				pick("管理 > 类别"), click("添加"), enter(`{"type":"textbox","nth":2}`, "差旅费"),
				`{"action":"key","keys":["enter"]}`, click("关闭"), click("保存"),
			},
		},
		task{
			name: "winecfg-library-zh", program: winecfg,
			words:    "给 riched20 加一条函数库顶替，顺序用默认的就行。",
			want:     []string{"add key: riched20=native,builtin"},
			solution: []string{pick("函数库"), enter("新增函数库顶替", "riched20"), click("添加"), click("确定")},
		},
	)
}

func heldOutRoutines() []job {
	return jobsOf(
		task{
			name: "routine-trac-component", program: trac(""), routines: "trac",
			words:    "We're going to track Catering as a component of its own, and rpatel will look after it.",
			want:     []string{"add component: name=Catering; owner=rpatel"},
			solution: []string{"add-component", "--set", "name=Catering", "--set", "owner=rpatel"},
		},
		task{
			name: "routine-trac-ticket-zh", program: trac(""), chinese: true, routines: "trac-zh",
			words:    "帮我报个问题：三楼饮水机漏水。不太急，优先级选 minor。",
			want:     []string{"add ticket: component=component1; owner=somebody; priority=minor; status=new; summary=三楼饮水机漏水; type=defect"},
			solution: []string{"new-ticket", "--set", "概述=三楼饮水机漏水", "--set", "优先级=minor"},
		},
		task{
			name: "routine-transmission-upload-zh", program: transmission, chinese: true, routines: "transmission-zh",
			words:    "上传太占带宽了，限制到 80 kB/s 吧。",
			want:     []string{"set settings all: speed-limit-up=80; speed-limit-up-enabled=true"},
			solution: []string{"limit-upload", "--set", "速度=80"},
		},
	)
}
