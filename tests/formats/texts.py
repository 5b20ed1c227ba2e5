"""The farm of `models`, typed by hand in each format."""

BIF = """\
// A farm
network Farm { }
variable Soil { type discrete [ 2 ] { clay, loam }; property position = (10, 20); }
variable Rain { type discrete [ 3 ] { low, some, high }; property "position = (70, 20)" ; }
variable Yield { type discrete [ 2 ] { poor, good }; property position = (40, 60); }
probability ( Soil ) { table 0.25, 0.75; }
probability ( Rain ) { table 0.2, 0.5, 0.3; }
probability ( Yield | Soil, Rain ) {
  (clay, low) 0.9, 0.1; (loam, low) 0.4, 0.6; /* sandy loam too */
  (clay, some) 0.8, 0.2; (loam, some) 0.3, 0.7;
  (clay, high) 0.7, 0.3; (loam, high) 0.1, 0.9;
}
"""

XMLBIF = """\
<?xml version="1.0"?>
<BIF VERSION="0.3"><NETWORK><NAME>Farm</NAME>
<VARIABLE TYPE="nature"><NAME>Soil</NAME><OUTCOME>clay</OUTCOME><OUTCOME>loam</OUTCOME>
  <PROPERTY>position = (10, 20)</PROPERTY></VARIABLE>
<VARIABLE><NAME> Rain </NAME><OUTCOME>low</OUTCOME><OUTCOME>some</OUTCOME><OUTCOME>high</OUTCOME>
  <PROPERTY>position = (70, 20)</PROPERTY></VARIABLE>
<VARIABLE><NAME>Yield</NAME><OUTCOME>poor</OUTCOME><OUTCOME>good</OUTCOME>
  <PROPERTY>position = (40, 60)</PROPERTY></VARIABLE>
<DEFINITION><FOR>Soil</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>Rain</FOR><TABLE>0.2 0.5 0.3</TABLE></DEFINITION>
<DEFINITION><FOR>Yield</FOR><GIVEN>Soil</GIVEN><GIVEN>Rain</GIVEN>
  <TABLE>0.9 0.1 0.8 0.2 0.7 0.3 <!-- loam --> 0.4 0.6 0.3 0.7 0.1 0.9</TABLE></DEFINITION>
</NETWORK></BIF>
"""

NET = """\
net { name = "Farm"; }
node Soil { states = ("clay" "loam"); position = (10 60); }
discrete node Rain { states = ("low" "some" "high"); position = (70 60); }
node Yield { states = ("poor" "good"); position = (40 20); }
potential (Soil) { data = (0.25 0.75); }
potential (Rain | ) { data = (0.2 0.5 0.3); }
potential (Yield | Soil Rain) {
  data = (((0.9 0.1) (0.8 0.2) (0.7 0.3)) % clay; "heavy
          ((0.4 0.6) (0.3 0.7) (0.1 0.9)));
}
"""

XDSL = """\
<?xml version="1.0" encoding="UTF-8"?>
<smile version="1.0" id="Farm"><nodes>
<cpt id="Soil"><state id="clay"/><state id="loam"/><probabilities>0.25 0.75</probabilities></cpt>
<cpt id="Rain"><state id="low"/><state id="some"/><state id="high"/><probabilities>0.2 0.5 0.3</probabilities></cpt>
<cpt id="Yield"><state id="poor"/><state id="good"/><parents>Soil Rain</parents>
  <probabilities>0.9 0.1 0.8 0.2 0.7 0.3 0.4 0.6 0.3 0.7 0.1 0.9</probabilities></cpt>
</nodes><extensions><genie>
<node id="Soil"><position>0 10 20 30</position></node>
<node id="Rain"><position>60 10 80 30</position></node>
<node id="Yield"><position>30 50 50 70</position></node>
</genie></extensions></smile>
"""

DNE = """\
// ~->[DNET-1]->~
bnet Farm {
node Soil { kind = NATURE; states = (clay, loam); probs = (0.25, 0.75); visual V1 { center = (10, 20); }; };
node Rain { states = (low, some, high); probs = (0.2, 0.5, 0.3); visual V2 { center = (70, 20); }; };
node Yield {
  states = (poor, good); parents = (Soil, Rain);
  probs = (0.9, 0.1, 0.8, 0.2, 0.7, 0.3,   // clay
           0.4, 0.6, 0.3, 0.7, 0.1, 0.9);  // loam ;
  visual V1 { center = (40, 60); font = font {size = 9;}; };
  };
};
"""

UAI = """\
BAYES
3
2 3 2
3
1 1
1 0
3 0 1 2
3 0.2 0.5 0.3
2 0.25 0.75
12 0.9 0.1 0.8 0.2 0.7 0.3
   0.4 0.6 0.3 0.7 0.1 0.9
"""

UNBBAYES = """\
<?xml version='1.0' encoding='US-ASCII'?>
<u:XMLBIF version="0.6" xmlns:u="urn:farm"><u:header><u:name>Farm</u:name></u:header><u:network><u:variables>
<u:variable name="Soil" type="DiscreteProbabilistic" xPos="10" yPos="20"><u:description>Kind of soil</u:description>
  <u:state name="clay"/><u:state name="loam"/></u:variable>
<u:variable name="Rain" type="DiscreteProbabilistic" xPos="70" yPos="20">
  <u:state name="low"/><u:state name="some"/><u:state name="high"/></u:variable>
<u:variable name="Yield" type="DiscreteProbabilistic" xPos="40" yPos="60">
  <u:state name="poor"/><u:state name="good"/></u:variable>
</u:variables><u:structure><u:edge child="Yield" parent="Rain"/><u:edge child="Yield" parent="Soil"/></u:structure>
<u:conditionalDistributionSet><u:conditionalDistribution><u:owner name="Yield"/>
  <u:parents><u:parent index="0" name="Soil"/><u:parent index="1" name="Rain"/></u:parents><u:CPT>{}</u:CPT>
</u:conditionalDistribution></u:conditionalDistributionSet></u:network></u:XMLBIF>
""".format(
    "".join(
        f'<u:dependentParentIndex index="{index}">0.{digit}</u:dependentParentIndex>'
        for index, digit in enumerate("918273463719")
    )
)

ALL = {"bif": BIF, "xmlbif": XMLBIF, "net": NET, "xdsl": XDSL, "dne": DNE, "uai": UAI}
