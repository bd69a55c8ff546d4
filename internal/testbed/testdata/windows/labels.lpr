// Fields with drawn labels that a seed chooses. README.md describes it.
program labels;

{$mode objfpc}{$H+}

uses Windows, Interfaces, Classes, SysUtils, Graphics, Controls, Forms, StdCtrls, LazUTF8, fixture;

const
  Words = '号,姓名,性别,单价,数量,仓库,摘要,借方,贷方,备注,税率,部门,折扣,运费,电话,传真,邮编,地址,品名,批次,日期,单位,' +
    '供应商,凭证号,审核人,预付款,业务员,入库单,联系人,经办人,收货人,身份证,开户行,合同号,含税价,制单人,负责人,小计,' +
    '客户名称,联系电话,金额合计,制单日期,发票类型,应收账款,规格型号,计量单位,结算方式,银行账号,固定资产,累计折旧,' +
    '期末余额,出生日期,纳税人识别号,统一社会信用代码,本年累计发生额,最低库存量,收货人电话,上次进货价,' +
    '姓  氏,年  龄,籍  贯,工 作 地,金额(元),重量(kg),ID,No.,Qty,City,Name,Phone,Total,Unit price,Bill to,Tax rate,' +
    'Approved by,Bank account,Invoice type,Date of delivery,E-mail,Zip code,Remarks,Warehouse';
  Rows = 12;
  Columns = 3;

type
  TMain = class(TFixture)
  public
    constructor Create(AOwner: TComponent); override;
  end;

constructor TMain.Create(AOwner: TComponent);
var
  Titles: TStringArray;
  Ending: string;
  Field: TEdit;
  Title: TLabel;
  I, Chosen, X, Y, Line: Integer;
begin
  inherited;
  RandSeed := StrToInt(Flag('seed', '1'));
  Line := StrToInt(Flag('pixels', '12'));
  Font.Name := Flag('font', 'Microsoft YaHei');
  Font.Height := -Px(Line);
  if HasFlag('bitmap') then Font.Quality := fqNonAntialiased;
  Open('Labels', Columns * 17 * Line, Rows * (Line + 16) + 16);
  Titles := string(Words).Split(',');
  Ending := TStringArray.Create('', ':', '：')[Random(3)];
  for I := 0 to Rows * Columns - 1 do
  begin
    X := (I mod Columns * 17 + 11) * Line;
    Y := 8 + I div Columns * (Line + 16);
    Chosen := Random(Length(Titles));
    Title := NewLabel(Self, Titles[Chosen] + Ending, X - 10 * Line, Y + 4);
    if Odd(I mod Columns) then // set against its field
    begin
      Title.AutoSize := False;
      Title.Alignment := taRightJustify;
      Title.SetBounds(Title.Left, Title.Top, Px(10 * Line - 4), Px(Line + 6));
    end;
    Field := TEdit.Create(Self);
    Put(Field, Self, IntToStr(I), X, Y, 5 * Line, Line + 10);
    Track(Titles[Chosen], Field);
    Delete(Titles, Chosen, 1);
  end;
end;

var
  Main: TMain;

begin
  if not HasFlag('dpi-unaware') then DeclareDPIAware;
  AddFontResourceW(PWideChar(UTF8ToUTF16(Flag('font-file'))));
  Application.Initialize;
  Application.CreateForm(TMain, Main);
  Application.Run;
end.
