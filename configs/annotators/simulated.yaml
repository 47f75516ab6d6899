# Simulated annotators. Their accuracies are those of the paper's Table 3, and their pace (7 s for a
# document, 3.7 times less for a word) is the paper's too: these are inputs, not findings.
simulated-1:
  ibm-mac: {document_labelling: 0.90, feature_selection: 0.80, feature_labelling: 1.00}
  med-space: {document_labelling: 0.95, feature_selection: 1.00, feature_labelling: 1.00}
  baseball-hockey: {document_labelling: 0.98, feature_selection: 1.00, feature_labelling: 0.91}
simulated-2:
  ibm-mac: {document_labelling: 0.92, feature_selection: 0.88, feature_labelling: 0.75}
  med-space: {document_labelling: 0.98, feature_selection: 0.93, feature_labelling: 0.86}
  baseball-hockey: {document_labelling: 0.96, feature_selection: 0.88, feature_labelling: 0.79}
simulated-3:
  ibm-mac: {document_labelling: 0.91, feature_selection: 0.86, feature_labelling: 1.00}
  med-space: {document_labelling: 0.99, feature_selection: 1.00, feature_labelling: 0.97}
  baseball-hockey: {document_labelling: 0.96, feature_selection: 1.00, feature_labelling: 1.00}
